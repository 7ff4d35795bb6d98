import { hasCode, TabtetherError } from '../../shared/errors.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';
import { type AskOptions, buildRequest, type Request } from './request.js';

/** The turn of a key that has had a request. Unlike a wait, this bars no key. */
export async function turnUnder(channel: Channel, key: string): Promise<Turn | undefined> {
  if (!channel.mayKnowKeys) return undefined;
  try {
    const { turn, request } = await channel.call('show', { key });
    return turn.error?.code === 'key_unseen' && !request ? undefined : turn;
  } catch (error) {
    if (hasCode(error, 'key_unknown')) return undefined;
    throw error;
  }
}

/**
 * Builds a request that may be a repeat. Its files may have gone, or become ignored or secret, since it was first
 * asked. The refusal then says where the earlier answer is, so that nobody takes it for "never sent" and asks anew.
 */
export async function buildRepeatable(channel: Channel, options: AskOptions): Promise<Request> {
  try {
    return await buildRequest(options);
  } catch (error) {
    const { key } = options;
    const isOfContent = hasCode(error, 'secret_found', 'file_missing', 'file_empty', 'file_unreadable');
    if (!isOfContent || key === undefined || !(await turnUnder(channel, key))) throw error;
    const word = /^[\w.:/@~][\w.:/@~-]*$/.test(key) ? key : 'KEY';
    const message = `${error.message} The key ${JSON.stringify(key)} already has a turn: \`tabtether wait ${word}\` gives its answer.`;
    throw TabtetherError.from({ code: error.code, message, fix: 'Use a new key only to send another message.' });
  }
}
