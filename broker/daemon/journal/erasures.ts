import { describeError, type ErrorInfo } from '../../../shared/errors.js';
import { type ChatChange, isSettled } from '../../../shared/wire/turn.js';
import type { EntryStore } from './entry-store.js';
import type { TurnRecord } from './records.js';

/** By key, the turns whose text must never be stored again, and why. A turn that was only pruned for age is not here. */
export type Erasures = EntryStore<'forgotten' | 'temporary'>;

const WHY = {
  forgotten: 'The turn was forgotten: its text and files are erased.',
  temporary: "A temporary chat's text and files are erased a day after its last turn.",
  aged: 'The text and files were removed for age (keepTextDays).',
};

/** The page's own words may quote a prompt or name a file. */
const wordless = (error: ErrorInfo | undefined): ErrorInfo | undefined =>
  error && describeError(error.code, 'The details were erased with the text.');

const wordlessChange = (change: ChatChange | undefined): ChatChange | undefined =>
  change && { ...change, error: wordless(change.error) };

/** A record without anything that a person or ChatGPT wrote. */
export function withoutText(turn: TurnRecord): TurnRecord {
  return {
    ...turn,
    pruned: true,
    request: { ...turn.request, title: undefined, files: [] },
    promptFile: undefined,
    textPrint: undefined,
    draftStashed: undefined,
    error: wordless(turn.error),
    renamed: wordlessChange(turn.renamed),
    archived: wordlessChange(turn.archived),
  };
}

/** What a caller is told in place of the text. An old turn that never had an answer keeps its own error. */
export function erasureOf(erasures: Erasures, turn: TurnRecord): ErrorInfo | undefined {
  if (!turn.pruned || !isSettled(turn)) return undefined;
  const reason = erasures.get(turn.key) ?? 'aged';
  if (turn.state !== 'done' && reason === 'aged') return undefined;
  const error = describeError('text_erased', WHY[reason]);
  return turn.conversationUrl ? error : { ...error, fix: 'To ask again, use a new key.' };
}
