import type { Answer } from '../../../shared/wire/answer.js';
import type { ComposerOptions } from '../../../shared/wire/composer-options.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { TurnRecord } from '../journal/records.js';

const versionOf = (name: string): string => name.match(/\d+/g)?.join('.') ?? '';
const isSmall = (name: string): boolean => /mini|nano/i.test(name);

/** The picker's labels ("GPT-5.6 Sol") and the server's names ("gpt-5-6") share little but their numbers. */
function withModelCheck(answer: Answer, asked: string | undefined): Answer {
  const wrote = answer.model;
  if (!asked || !wrote) return answer;
  const [wanted, got] = [versionOf(asked), versionOf(wrote)];
  const isOther = (wanted !== '' && got !== '' && wanted !== got) || (isSmall(wrote) && !isSmall(asked));
  return isOther ? { ...answer, modelMismatch: true } : answer;
}

const NOT_TEMPORARY = 'A temporary chat was asked for, but ChatGPT gave the chat a lasting address.';
const UNSEEN_STEER = 'A message was added to this turn, and the page does not show which text answers it.';
const UNSEEN_RESEARCH = 'Research was asked for, and the page alone cannot show whether a report is still to come.';

export function withUnseenSteer({ steered }: TurnRecord, { isSteered }: Sighting, answer: Answer): Answer {
  return steered && !isSteered && answer.source === 'page'
    ? { ...answer, lossy: answer.lossy ?? UNSEEN_STEER }
    : answer;
}

/** Marks where the answer is not what the options asked for. */
export function againstRequest(
  given: Answer,
  { model, effort, tool, temporary }: ComposerOptions,
  isKept: boolean,
): Answer {
  const answer = { ...withModelCheck(given, model), effort: given.effort ?? effort };
  if (temporary && isKept) answer.lossy ??= NOT_TEMPORARY;
  if (tool !== 'research' || answer.tool === 'research') return answer;
  return answer.source === 'page'
    ? { ...answer, lossy: answer.lossy ?? UNSEEN_RESEARCH }
    : { ...answer, toolIgnored: true };
}
