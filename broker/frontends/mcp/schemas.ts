import * as z from 'zod';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import { ASK_OPTIONS } from '../../../shared/wire/ask-options.js';
import { METHODS } from '../../../shared/wire/methods.js';
import { TURN_STATES, Turn } from '../../../shared/wire/turn.js';
import { ASK_FIELDS } from './ask-fields.js';

const key = (description: string) => z.string().min(1).max(MAX_KEY_LENGTH).describe(description);
const text = (description: string) => z.string().optional().describe(description);
const flag = (description: string) => z.boolean().optional().describe(description);

const knownKey = key('The key that was given to ask.');
const timeoutSeconds = z
  .number()
  .min(0)
  .optional()
  .describe(
    'Return after this many seconds if the turn has not ended. The default and the most is what your client allows.',
  );

const conversation = z
  .string()
  .describe('The URL or id of the conversation, the key of one of its turns, or "current".');
const cwd = text("The folder that relative paths start from. The default is the project's.");
const save = z.string().min(1).optional().describe(ASK_OPTIONS.save.mcp);
const { account, allowSecrets } = ASK_FIELDS;
const paging = {
  page: z.int().min(1).optional().describe('Which page of a long result. The default is the first.'),
  asText: flag('Give a long page as text content instead of structured content.'),
};

export const AskInput = z.strictObject({
  prompt: z.string().describe('The message. ChatGPT sees only this, the files and the conversation.'),
  ...ASK_FIELDS,
  // Clients repeat calls by themselves, so here the key is required.
  key: key(ASK_OPTIONS.key.mcp),
  save,
  cwd,
  timeoutSeconds,
});

export const WaitInput = z.strictObject({ key: knownKey, timeoutSeconds, ...paging });

export const ResendInput = z.strictObject({
  key: knownKey,
  newKey: key('A key for the new turn. Without one, a repeat gives the same new key.').optional(),
  timeoutSeconds,
});

export const SteerInput = z.strictObject({
  key: key('The key of the running turn.'),
  newKey: key('A name for the added message, unique for all time. Use the same one to repeat the call.'),
  prompt: z.string().describe('The message to add.'),
  files: ASK_FIELDS.files,
  cwd,
  allowSecrets,
  timeoutSeconds,
});

export const CompactInput = z.strictObject({
  conversation,
  key: key("A name for the new chat's first turn, unique for all time. Use the same one to repeat the call."),
  account,
  timeoutSeconds,
});

export const UsageInput = z.strictObject({
  since: text('Count what was sent from this ISO 8601 time on. The default is a week ago.'),
});

export const FilesInput = z.strictObject({ key: knownKey, save, cwd });

export const CancelInput = z.strictObject({
  key: knownKey,
  stop: z.boolean().optional().describe('If the prompt is already sent, press Stop on its answer.'),
});

export const ForgetInput = z.strictObject({
  keys: z.array(knownKey).optional(),
  conversation: conversation.optional(),
});

export const ReadInput = z.strictObject({
  conversation,
  last: z.int().min(1).optional().describe('Give only this many of the newest messages.'),
  account,
  ...paging,
});

export const ChatsInput = z.strictObject({
  search: text('Only conversations with these words in their title.'),
  offset: z.int().min(0).optional().describe('For a later page: how many to skip.'),
  limit: z.int().min(1).max(50).optional().describe('The most conversations to give. The default is 20.'),
  account,
});

export const UpdateChatInput = z.strictObject({
  conversation,
  title: text('Its new name.'),
  archive: flag('Move it out of the sidebar.'),
  account,
});

export const ModelsInput = z.strictObject({ account });

export const ListInput = z.strictObject({
  states: z.array(z.enum(TURN_STATES)).optional().describe('Only turns in these states.'),
  conversation: text('Only turns of this conversation, by URL or id.'),
  search: text('Only turns with all these words in their key, prompt or answer.'),
  prefix: text('Only turns whose key starts with this.'),
  since: text('Only turns from this ISO 8601 time on.'),
  before: text('For the next page: the last key of the page before.'),
  limit: z.int().min(1).max(1000).optional().describe('The most turns to give. The default is 20.'),
});

/** The wire's schemas are of zod/mini, which cannot describe itself to a client. */
const described = (schema: z.core.$ZodType) => z.fromJSONSchema(z.toJSONSchema(schema, { io: 'input' })) as z.ZodObject;

const next = z.string().describe('What to do now.');
const pageNumber = z.number().optional();
const paged = { page: pageNumber, pages: pageNumber.describe('Given if the text takes more than one page.') };
const Piece = described(METHODS.read.result.shape.messages.def.element).extend({
  continues: flag('The rest of this message opens the next page.'),
});

const secrets = z
  .array(z.object({ path: z.string(), line: z.number(), kind: z.string(), leftOut: z.boolean() }))
  .optional();

export const TurnOutput = described(Turn).extend({ ...paged, secrets, next });
export const ReadOutput = described(METHODS.read.result).extend({
  messages: z.array(Piece),
  ...paged,
  next: next.optional(),
});
export const FilesOutput = described(METHODS.files.result).extend({ next });
export const ForgetOutput = z.object({ forgotten: z.array(z.string()) });
export const ListOutput = described(METHODS.list.result);
export const ChatsOutput = described(METHODS.chats.result);
export const ChatOutput = described(METHODS.rename.result);
export const UsageOutput = described(METHODS.usage.result);
export const ModelsOutput = described(METHODS.models.result);
