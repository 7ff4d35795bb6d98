// One key is one request, for ever.

import { createHash, randomInt } from 'node:crypto';
import { describeError, TabtetherError } from '../../../shared/errors.js';
import { tokensInBytes } from '../../../shared/tokens.js';
import { refuseInDoubt } from '../journal/custody.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord, TurnRequest } from '../journal/records.js';
import type { TurnFields } from '../journal/turn-store.js';
import { begin } from './transitions.js';

export const DEFAULT_CLIENT = 'default';

export const PLAIN_REQUEST: TurnRequest = {
  origin: 'ask',
  clientId: DEFAULT_CLIENT,
  mode: 'send',
  draft: 'wait',
  priority: 0,
  files: [],
};

/** Digests are stored, so what goes into one can only grow by fields that older requests lack. */
export function digestOf(prompt: string, fields: Record<string, unknown>): string {
  return createHash('sha256').update(JSON.stringify(fields)).update(prompt).digest('base64url');
}

export function keyConflict(key: string): TabtetherError {
  return new TabtetherError('key_conflict', `The key ${JSON.stringify(key)} was used for a different request.`);
}

/** A broker that has never had a browser is most likely not the one that was asked, so its word proves nothing. */
const hasHadBrowser = ({ providers, turns }: Journal): boolean => providers.entries().length > 0 || turns.hasSent();

/** Whoever is told that a key was never sent may act on that, so a request that is still on its way must not send. */
export function findOrAddTombstone(journal: Journal, key: string): TurnRecord {
  const known = journal.turns.find(key);
  if (known) return known;
  refuseInDoubt(journal.custody);
  if (!hasHadBrowser(journal)) {
    const message = `No turn has the key ${JSON.stringify(key)} here, and no browser has ever connected to this home.`;
    const fix = 'Check the key, and TABTETHER_HOME. If it was asked in another home, it may have been sent from there.';
    throw new TabtetherError('key_unknown', message, { fix });
  }
  const error = describeError('key_unseen', 'No request with this key had reached the broker.');
  return begin(journal, { key, digest: '', request: PLAIN_REQUEST, attempt: 1, error });
}

/** Journals a request, or joins the one that has its key. A tombstone takes the request and stays `not_sent`. */
export function journalOnce(
  journal: Journal,
  given: TurnFields,
  prompt: string,
): { turn: TurnRecord; isRepeat: boolean } {
  const { db, turns, texts } = journal;
  const fields = { ...given, inputTokens: given.inputTokens ?? tokensInBytes(Buffer.byteLength(prompt)) };
  const earlier = turns.find(fields.key);
  if (earlier?.digest && earlier.digest !== fields.digest) throw keyConflict(fields.key);
  if (earlier?.pruned && journal.erasures.get(earlier.key)) return { turn: earlier, isRepeat: true };
  // An unsent turn whose texts were pruned for age takes them again, so that it can be retried.
  if (earlier?.digest && !(earlier.pruned && earlier.state === 'not_sent')) return { turn: earlier, isRepeat: true };
  // A key that only this journal knew would be sent again once the home's own is back.
  refuseInDoubt(journal.custody);
  return db.transaction(() => {
    const { attempt, error, ...request } = fields;
    const revival = earlier?.digest ? { pruned: undefined } : { ...request, pruned: undefined };
    const turn = earlier ? turns.change(earlier, { ...revival, endedAt: Date.now() }) : begin(journal, fields);
    texts.set(turn, 'prompt', prompt);
    texts.keepFiles(turn, [turn.promptFile ?? [], turn.request.files].flat());
    return { turn, isRepeat: earlier !== undefined };
  });
}

const MARKER_LETTERS = 'abcdefghijklmnopqrstuvwxyz0123456789';
const MARKER_LENGTH = 14;

/** Letters and digits pass through ChatGPT's editor and Markdown unchanged. */
export function mintMarker(): string {
  return `tt${Array.from({ length: MARKER_LENGTH }, () => MARKER_LETTERS[randomInt(MARKER_LETTERS.length)]).join('')}`;
}
