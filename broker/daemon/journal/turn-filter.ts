import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import type { TurnState } from '../../../shared/wire/turn.js';

export interface TurnFilter {
  states?: TurnState[];
  since?: number;
  beforeSeq?: number;
  conversationId?: string;
  /** Of the key, in any letter case. */
  prefix?: string;
}

/** A condition on the table `turns`. A quote inside a JSON string is escaped, so no text of a record can look like this. */
export const IS_TEMPORARY = `instr(record, '"temporary":true') > 0`;

/** SQLite folds the case of ASCII alone, so each character becomes the set of its cases. */
function globOf(prefix: string): string {
  const sets = [...prefix.replaceAll('\0', '\x01')].slice(0, MAX_KEY_LENGTH + 1).map((character) => {
    if (character === '^' || character === ']') return character;
    const cases = [character, character.toLowerCase(), character.toUpperCase()];
    return `[${cases.filter((one) => one.length === character.length).join('')}]`;
  });
  return `${sets.join('')}*`;
}

/** The filter as a condition on the table `turns`. */
export function conditionOf(filter: TurnFilter): { where: string; values: (string | number)[] } {
  const { states, since, beforeSeq, conversationId, prefix } = filter;
  const given: [string, string | number | undefined][] = [
    ['state IN (SELECT value FROM json_each(?))', states && JSON.stringify(states)],
    ['created_at >= ?', since],
    ['turns.seq < ?', beforeSeq],
    ['conversation_id = ?', conversationId],
    ['key GLOB ?', prefix ? globOf(prefix) : undefined],
  ];
  const tests = given.filter((test): test is [string, string | number] => test[1] !== undefined);
  return { where: tests.map(([sql]) => sql).join(' AND ') || 'TRUE', values: tests.map(([, value]) => value) };
}
