import type { Answer, ToolUse } from '../../../shared/wire/answer.js';
import type { ComposerOptions } from '../../../shared/wire/composer-options.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { TurnRecord } from '../journal/records.js';
import { withModelCheck } from './served-model.js';

const NOT_TEMPORARY = 'A temporary chat was asked for, but ChatGPT gave the chat a lasting address.';
const UNSEEN_STEER = 'A message was added to this turn, and the page does not show which text answers it.';
const UNSEEN_RESEARCH = 'Research was asked for, and the page alone cannot show whether a report is still to come.';
const UNSEEN_IMAGE = 'An image was asked for, and the page shows none.';

export function withUnseenSteer({ steered }: TurnRecord, { isSteered }: Sighting, answer: Answer): Answer {
  return steered && !isSteered && answer.source === 'page'
    ? { ...answer, lossy: answer.lossy ?? UNSEEN_STEER }
    : answer;
}

/** Marks an answer for which the tool that was asked for was not used, as far as its witness can tell. */
function withToolCheck(answer: Answer, tool: ComposerOptions['tool'], toolUses?: ToolUse[]): Answer {
  const isFromPage = answer.source === 'page';
  const ignored = { ...answer, toolIgnored: true };
  if (tool === 'research' && answer.tool !== 'research')
    return isFromPage ? { ...answer, lossy: answer.lossy ?? UNSEEN_RESEARCH } : ignored;
  if (tool === 'image' && !answer.artifacts?.some(({ kind }) => kind === 'image'))
    return isFromPage ? { ...answer, lossy: answer.lossy ?? UNSEEN_IMAGE } : ignored;
  // A search may cite nothing, and only the stream shows the calls. Any call counts, since the site renames its tools.
  if (tool === 'search' && !isFromPage && !answer.sources?.length && toolUses?.length === 0) return ignored;
  return answer;
}

/** Marks where the answer is not what the options asked for. `toolUses` are the turn's calls of tools, if known. */
export function againstRequest(
  given: Answer,
  { model, effort, tool, temporary }: ComposerOptions,
  isKept: boolean,
  toolUses?: ToolUse[],
): Answer {
  const answer = { ...withModelCheck(given, model), effort: given.effort ?? effort };
  if (temporary && isKept) answer.lossy ??= NOT_TEMPORARY;
  return withToolCheck(answer, tool, toolUses);
}
