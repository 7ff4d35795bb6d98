import type { CallToolResult } from '@modelcontextprotocol/server';
import { isUnderWay } from '../../../shared/wire/turn.js';
import type { Answer, AskedTurn } from '../../index.js';
import { aboutSecrets, nextStep } from './next-step.js';
import { Pages } from './pages.js';
import { longResult, plainResult } from './results.js';

export interface Paging {
  page?: number;
  asText?: boolean;
}

type Part = Pick<Answer, 'markdown' | 'componentSource' | 'sources' | 'artifacts'>;

const SHOWN_TOOL_USES = 10;
const SHOWN_SECRETS = 10;
const NO_PART: Part = { markdown: '', componentSource: undefined, sources: undefined, artifacts: undefined };

function pagesOf({ markdown, componentSource, sources, artifacts }: Part): Pages<Part> {
  const pages = new Pages<Part>(() => ({ ...NO_PART }));
  pages.addText(markdown, (page, piece) => Object.assign(page, { markdown: piece }));
  if (componentSource) pages.addText(componentSource, (page, piece) => Object.assign(page, { componentSource: piece }));
  for (const source of sources ?? []) {
    pages.addItem(source, (page) => Object.assign(page, { sources: [...(page.sources ?? []), source] }));
  }
  // These come last, since their paths can differ from call to call, and must not move the text.
  for (const artifact of artifacts ?? []) {
    pages.addItem(artifact, (page) => Object.assign(page, { artifacts: [...(page.artifacts ?? []), artifact] }));
  }
  return pages;
}

/** The turn for an agent, with one page of its answer or partial text. */
export function turnResult(given: AskedTurn, { page = 1, asText }: Paging = {}): CallToolResult {
  // Half an answer, repeated by every wait, would fill the agent's context and pass for the answer.
  const partial = isUnderWay(given.state) ? undefined : given.partial;
  const warning = aboutSecrets(given.secrets);
  const turn = {
    ...given,
    partial,
    secrets: given.secrets?.slice(0, SHOWN_SECRETS),
    toolUses: given.toolUses?.slice(-SHOWN_TOOL_USES),
  };
  const { answer } = turn;
  if (isUnderWay(turn.state)) {
    // Each wait adds its result to the agent's context, so it has only what bears on the next step.
    const { sentAt, confirmedAt, lastActivityAt, account, userMessageId, conversationId, toolUses, usage, ...short } =
      turn;
    return plainResult({ ...short, toolUses: toolUses?.slice(-1), next: warning + nextStep(turn) });
  }
  if (!answer && !partial) {
    const result = plainResult({ ...turn, next: warning + nextStep(turn) });
    // The state alone would tell an agent that it has the answer.
    return turn.state === 'done' ? { ...result, isError: true } : result;
  }

  const { content, pages } = pagesOf(answer ?? { markdown: partial ?? '' }).take(page);
  const waitFor = (number: number) => `wait with key ${JSON.stringify(turn.key)}, page ${number}`;
  const place = `This is page ${page} of ${pages}.`;
  const next =
    page < pages
      ? `${place} For the rest, call ${waitFor(page + 1)}${asText ? ' and asText true' : ''}.`
      : nextStep(turn, pages);
  // A program that knows nothing of pages must not take one for the whole answer.
  const lossy = pages > 1 ? [answer?.lossy, place].filter(Boolean).join(' ') : answer?.lossy;
  const withPart = (part: Part) => ({
    ...turn,
    ...(answer ? { answer: { ...answer, ...part, lossy } } : { partial: part.markdown }),
    ...(pages > 1 && { page, pages }),
    next: warning + next,
  });
  return longResult(withPart(content), withPart(NO_PART), waitFor(page), asText);
}
