import * as z from 'zod';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import { METHODS } from '../../../shared/wire/methods.js';
import { TURN_STATES, Turn } from '../../../shared/wire/turn.js';

/** Clients give up on a call after as little as 60 s. This leaves room to answer within 45. */
export const LONGEST_WAIT_SECONDS = 40;

const key = (description: string) => z.string().min(1).max(MAX_KEY_LENGTH).describe(description);
const text = (description: string) => z.string().optional().describe(description);
const flag = (description: string) => z.boolean().optional().describe(description);

const knownKey = key('The key that was given to ask.');
const account = text('The account label, needed only when several browsers are connected.');
const timeoutSeconds = z
  .number()
  .min(0)
  .optional()
  .describe(
    `Return after this many seconds if the turn has not ended. The default and the most is ${LONGEST_WAIT_SECONDS}.`,
  );

const conversation = z.string().describe('The URL or id of the conversation, or the key of one of its turns.');
const cwd = text("The folder that relative paths start from. The default is the server's.");
const save = z
  .string()
  .min(1)
  .optional()
  .describe("A folder for the answer's images and files. Without one, they stay in tabtether's home.");
const allowSecrets = flag(
  'Send a key, token or password, if the user says so. It counts only if they started this server with --allow-secrets.',
);
const paging = {
  page: z.int().min(1).optional().describe('Which page of a long result. The default is the first.'),
  asText: flag('Give a long page as text content instead of structured content.'),
};

export const AskInput = z.strictObject({
  key: key(
    'A name for this one message, unique for all time: say, the task, the date and a step. ' +
      'Use the same key to repeat the call, and a new key only to send another message.',
  ),
  prompt: z.string().describe('The message. ChatGPT sees only this, the files and the conversation.'),
  conversation: text('The URL or id of a conversation to continue. The default is a new chat.'),
  project: text('The URL of a ChatGPT project in which to start the new chat.'),
  after: text('The key of an earlier ask: continue its conversation once it is answered.'),
  files: z.array(z.string()).optional().describe('Paths or globs of files to attach.'),
  allowSecrets,
  cwd,
  model: text("A model as ChatGPT's picker names it. A wrong name is refused with the choices."),
  effort: text("A thinking effort as ChatGPT's picker names it."),
  tool: z
    .enum(['search', 'research', 'image'])
    .optional()
    .describe('Web search, Deep Research, which can take an hour, or an image.'),
  app: text("A connected app, as ChatGPT's + menu names it."),
  temporary: flag('Use a temporary chat, which ChatGPT does not keep. Only after can continue it.'),
  title: text('A name for the conversation, given once it is answered.'),
  archive: flag('Archive the conversation once it is answered.'),
  resendRefused: flag('If ChatGPT refuses the prompt, as at a limit, send it again when the cause has gone.'),
  save,
  account,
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
  allowSecrets,
  timeoutSeconds,
});

export const FilesInput = z.strictObject({ key: knownKey, save, cwd });

export const CancelInput = z.strictObject({
  key: knownKey,
  stop: z.boolean().optional().describe('If the prompt is already sent, press Stop on its answer.'),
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
export const ListOutput = described(METHODS.list.result);
export const ChatsOutput = described(METHODS.chats.result);
export const ChatOutput = described(METHODS.rename.result);
export const ModelsOutput = described(METHODS.models.result);
