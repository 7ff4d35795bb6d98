import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import { METHODS } from '../../../shared/wire/methods.js';
import { Turn, TurnState } from '../../../shared/wire/turn.js';

/** Clients give up on a call after as little as 60 s. This leaves room to answer within 45. */
export const LONGEST_WAIT_SECONDS = 40;

/** zod/mini validates, but does not carry the JSON Schema that a tool list needs. */
function advertised<Schema extends z.ZodMiniType>(
  schema: Schema,
): StandardSchemaWithJSON<z.input<Schema>, z.output<Schema>> {
  const describe = () => z.toJSONSchema(schema, { io: 'input' });
  return { '~standard': { ...schema['~standard'], jsonSchema: { input: describe, output: describe } } };
}

const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));
const key = (description: string) =>
  z.string().check(z.minLength(1), z.maxLength(MAX_KEY_LENGTH), z.describe(description));

const knownKey = key('The key that was given to ask.');
const account = optional(z.string(), 'The account label, needed only when several browsers are connected.');
const timeoutSeconds = optional(
  z.number().check(z.gte(0)),
  `Return after this many seconds if the turn has not ended. The default and the most is ${LONGEST_WAIT_SECONDS}.`,
);

export const AskInput = advertised(
  z.strictObject({
    key: key(
      'A name for this one message, unique for all time: say, the task, the date and a step. ' +
        'Use the same key to repeat the call, and a new key only to send another message.',
    ),
    prompt: z.string().check(z.describe('The message. ChatGPT sees only this, the files and the conversation.')),
    conversation: optional(z.string(), 'The URL or id of a conversation to continue. The default is a new chat.'),
    project: optional(z.string(), 'The URL of a ChatGPT project in which to start the new chat.'),
    after: optional(z.string(), 'The key of an earlier ask: continue its conversation once it is answered.'),
    files: optional(z.array(z.string()), 'Paths or globs of files to attach.'),
    cwd: optional(z.string(), "The folder that relative files start from. The default is the server's."),
    model: optional(z.string(), "A model as ChatGPT's picker names it. A wrong name is refused with the choices."),
    effort: optional(z.string(), "A thinking effort as ChatGPT's picker names it."),
    account,
    timeoutSeconds,
  }),
);

export const WaitInput = advertised(z.strictObject({ key: knownKey, timeoutSeconds }));

export const CancelInput = advertised(
  z.strictObject({
    key: knownKey,
    stop: optional(z.boolean(), 'If the prompt is already sent, press Stop on its answer.'),
  }),
);

export const ReadInput = advertised(
  z.strictObject({
    conversation: z.string().check(z.describe('The URL or id of the conversation.')),
    last: optional(z.int().check(z.gte(1)), 'Give only this many of the newest messages.'),
    account,
  }),
);

export const ListInput = advertised(
  z.strictObject({
    states: optional(z.array(TurnState), 'Only turns in these states.'),
    conversation: optional(z.string(), 'Only turns of this conversation, by URL or id.'),
    since: optional(z.string(), 'Only turns from this ISO 8601 time on.'),
    before: optional(z.string(), 'For the next page: the last key of the page before.'),
    limit: optional(z.int().check(z.gte(1), z.lte(1000)), 'The most turns to give. The default is 20.'),
  }),
);

export const TurnOutput = advertised(z.extend(Turn, { next: z.string().check(z.describe('What to do now.')) }));
export const ReadOutput = advertised(METHODS.read.result);
export const ListOutput = advertised(METHODS.list.result);
