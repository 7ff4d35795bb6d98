import * as z from 'zod';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import { METHODS } from '../../../shared/wire/methods.js';
import { TURN_STATES, Turn } from '../../../shared/wire/turn.js';

/** Clients give up on a call after as little as 60 s. This leaves room to answer within 45. */
export const LONGEST_WAIT_SECONDS = 40;

const key = (description: string) => z.string().min(1).max(MAX_KEY_LENGTH).describe(description);
const text = (description: string) => z.string().optional().describe(description);

const knownKey = key('The key that was given to ask.');
const account = text('The account label, needed only when several browsers are connected.');
const timeoutSeconds = z
  .number()
  .min(0)
  .optional()
  .describe(
    `Return after this many seconds if the turn has not ended. The default and the most is ${LONGEST_WAIT_SECONDS}.`,
  );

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
  cwd: text("The folder that relative files start from. The default is the server's."),
  model: text("A model as ChatGPT's picker names it. A wrong name is refused with the choices."),
  effort: text("A thinking effort as ChatGPT's picker names it."),
  account,
  timeoutSeconds,
});

export const WaitInput = z.strictObject({ key: knownKey, timeoutSeconds });

export const CancelInput = z.strictObject({
  key: knownKey,
  stop: z.boolean().optional().describe('If the prompt is already sent, press Stop on its answer.'),
});

export const ReadInput = z.strictObject({
  conversation: z.string().describe('The URL or id of the conversation.'),
  last: z.int().min(1).optional().describe('Give only this many of the newest messages.'),
  account,
});

export const ListInput = z.strictObject({
  states: z.array(z.enum(TURN_STATES)).optional().describe('Only turns in these states.'),
  conversation: text('Only turns of this conversation, by URL or id.'),
  since: text('Only turns from this ISO 8601 time on.'),
  before: text('For the next page: the last key of the page before.'),
  limit: z.int().min(1).max(1000).optional().describe('The most turns to give. The default is 20.'),
});

/** The wire's schemas are of zod/mini, which cannot describe itself to a client. */
const described = (schema: z.core.$ZodType) => z.fromJSONSchema(z.toJSONSchema(schema, { io: 'input' })) as z.ZodObject;

export const TurnOutput = described(Turn).extend({ next: z.string().describe('What to do now.') });
export const ReadOutput = described(METHODS.read.result);
export const ListOutput = described(METHODS.list.result);
