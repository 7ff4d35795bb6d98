// How much text one message is known to take. docs/long-work.md has the sources.

import { isWrongCall, TabtetherError } from '../../shared/errors.js';
import { MAX_FITTED_CHARACTERS, MAX_TYPED_CHARACTERS } from '../../shared/limits.js';
import { type Choice, levelOf } from '../../shared/model-names.js';
import type { Status } from '../../shared/wire/status.js';
import { readConfig } from '../read-config.js';
import type { Channel } from './channel.js';
import type { Request } from './request.js';

export interface TypingLimit {
  tokens: number;
  characters: number;
}

/** That of the free plan, since neither the plan nor an effort that is not named can be known beforehand. */
export const LEAST_LIMIT: TypingLimit = { tokens: 28_000, characters: MAX_TYPED_CHARACTERS };

export function typingLimitOf(choice: Choice): TypingLimit {
  const level = levelOf(choice);
  if (level === 'pro') return { tokens: 100_000, characters: MAX_FITTED_CHARACTERS };
  // "Think" is the free plan's button.
  const isPaidThinking = level === 'thinking' && !/^think$/i.test(choice.effort ?? '');
  return isPaidThinking ? { tokens: 115_000, characters: MAX_FITTED_CHARACTERS } : LEAST_LIMIT;
}

export async function defaultsOf(channel: Channel): Promise<NonNullable<Status['defaults']>> {
  const { defaults = {} } = channel.isRemote ? await channel.call('status', {}) : readConfig(channel.home.config);
  return defaults;
}

async function keptChoice(channel: Channel, { after, conversation }: Request['params']): Promise<Choice | undefined> {
  if (!channel.mayKnowKeys) return undefined;
  try {
    const key = after ?? (conversation && (await channel.call('list', { conversation, limit: 1 })).turns[0]?.key);
    return key ? (await channel.call('show', { key })).request : undefined;
  } catch (error) {
    // The request itself will be told what is wrong with it.
    if (error instanceof TabtetherError && isWrongCall(error.code)) return undefined;
    throw error;
  }
}

/** By what the request names, or else what its conversation keeps, or else the defaults. */
export async function typingLimitFor(channel: Channel, params: Request['params']): Promise<TypingLimit> {
  if (params.effort || params.continue) return typingLimitOf(params);
  const [kept, defaults] = [await keptChoice(channel, params), await defaultsOf(channel)];
  return typingLimitOf({
    model: params.model ?? kept?.model ?? defaults.model,
    effort: kept?.effort ?? defaults.effort,
  });
}
