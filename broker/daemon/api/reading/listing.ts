import { distance } from 'fastest-levenshtein';
import { TabtetherError } from '../../../../shared/errors.js';
import type { Params, Result } from '../../../../shared/wire/methods.js';
import type { Journal } from '../../journal/journal.js';
import { findTurns } from '../../journal/search/find.js';
import { MAX_QUERY_LENGTH, wordsOf } from '../../journal/search/grams.js';
import type { TurnFilter } from '../../journal/turn-filter.js';
import { conversationNamed } from '../conversation-name.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'views'>;

const PREVIEW_LENGTH = 120;
const PAGE_LENGTH = 50;
const MAX_SIMILAR_KEYS = 3;

function filterOf(journal: Journal, { states, since, before, conversation, prefix }: Params<'list'>): TurnFilter {
  if (since !== undefined && Number.isNaN(Date.parse(since))) {
    throw new TabtetherError('invalid_request', 'In the request, since is not an ISO 8601 time.');
  }
  return {
    states,
    prefix,
    since: since === undefined ? undefined : Date.parse(since),
    beforeSeq: before === undefined ? undefined : journal.turns.get(before).seq,
    conversationId: conversation === undefined ? undefined : conversationNamed(journal, conversation).conversationId,
  };
}

export async function list({ journal, views }: Uses, params: Params<'list'>): Promise<Result<'list'>> {
  const { db, turns, texts, custody } = journal;
  const incomplete = custody.fault();
  if (incomplete && custody.isStandInEmpty) throw TabtetherError.from(incomplete);
  const { search = '', limit = PAGE_LENGTH } = params;
  if (search.length > MAX_QUERY_LENGTH) {
    throw new TabtetherError('invalid_request', `The search is over the limit of ${MAX_QUERY_LENGTH} characters.`);
  }
  const filter = filterOf(journal, params);
  const words = wordsOf(search);
  const found =
    words.length > 0 ? turns.numbered(await findTurns(db, words, filter, limit + 1)) : turns.list(filter, limit + 1);
  return {
    turns: found.slice(0, limit).map((turn) => ({
      ...views.outline(turn),
      promptPreview: turn.request.temporary ? '' : texts.preview(turn, PREVIEW_LENGTH),
    })),
    more: found.length > limit,
    incomplete,
  };
}

/** Keys that a slip of the hand would make into this one, and then those that it is a part of. */
export function similarKeys({ journal }: Uses, { key }: Params<'similar_keys'>): Result<'similar_keys'> {
  const typed = key.toLowerCase();
  const maxSlips = Math.min(Math.ceil(typed.length / 3), 8);
  const bySlips = Array.from({ length: maxSlips + 2 }, (): string[] => []);
  for (const other of journal.turns.keys()) {
    const known = other.toLowerCase();
    const slips = Math.abs(known.length - typed.length) > maxSlips ? Infinity : distance(typed, known);
    if (slips <= maxSlips || known.includes(typed)) bySlips[Math.min(slips, maxSlips + 1)]?.push(other);
  }
  const keys: string[] = [];
  for (const other of bySlips.flat()) {
    // A tombstone has no digest. It is most likely an earlier slip.
    if (other !== key && journal.turns.get(other).digest) keys.push(other);
    if (keys.length === MAX_SIMILAR_KEYS) break;
  }
  return { keys };
}
