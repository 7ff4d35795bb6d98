import type { Client } from '../../client/client.js';
import type { Output } from './terminal/output.js';
import { shellQuote } from './terminal/text.js';
import { note } from './views/turn.js';

/** Gives the nearest known keys, and tells a person of them. */
export async function suggestKeys(output: Output, client: Client, key: string): Promise<string[]> {
  // The command's own result matters more than this advice.
  const { keys } = await client.similarKeys(key).catch(() => ({ keys: [] }));
  const advice = keys.length > 0 ? ` Did you mean ${keys.map(shellQuote).join(' or ')}?` : '';
  output.say(note(`The key ${shellQuote(key)} is unknown.${advice}`));
  return keys;
}

/** For a turn that only marks a key under which nothing was ever asked. */
export async function withSuggestions<Turn extends { key: string; error?: { code: string } }>(
  output: Output,
  client: Client,
  turn: Turn,
): Promise<Turn & { similarKeys?: string[] }> {
  return turn.error?.code === 'key_unseen'
    ? { ...turn, similarKeys: await suggestKeys(output, client, turn.key) }
    : turn;
}
