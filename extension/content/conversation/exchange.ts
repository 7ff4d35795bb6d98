import { withLoss } from '../../../shared/loss.js';
import type { ShownPrompt } from '../../../shared/same-text.js';
import type { Answer } from '../../../shared/wire/answer.js';
import type { PageExchange } from '../page/page.js';
import type { StreamExchange } from '../stream/stream-view.js';

const UNREAD_FRAME = 'The answer has an embedded frame, which cannot be read.';

/** A prompt and its reply, by either witness or both. */
export interface Exchange {
  id?: string;
  heard?: StreamExchange;
  shown?: PageExchange;
  /** It was there when the page loaded, so the server has it. */
  wasLoaded?: boolean;
}

export function promptOf({ heard, shown }: Exchange): ShownPrompt {
  return heard ? { text: heard.prompt, isCut: false } : (shown?.prompt() ?? { text: '', isCut: false });
}

/** The page shows the bubble before it has sent anything, so that alone is no proof. */
export function isDelivered({ heard, shown, wasLoaded }: Exchange): boolean {
  return Boolean(heard?.delivered || wasLoaded || shown?.hasReply());
}

export function hasEndedOnWire({ heard }: Exchange): boolean {
  return heard !== undefined && ['done', 'stopped', 'failed', 'refused'].includes(heard.status);
}

/** A frame's content reaches the stream only if it is a research report. */
export function heardAnswerOf({ heard, shown }: Exchange): Answer | undefined {
  const answer = heard?.answer;
  return answer && answer.tool !== 'research' && shown?.hasFrame() ? withLoss(answer, UNREAD_FRAME) : answer;
}

/** The answer, or as much of it as there is. */
export function replyOf({
  heard,
  shown,
}: Exchange): Pick<Answer, 'markdown' | 'messageId' | 'lossy' | 'artifacts'> | undefined {
  if (heard?.answer) return heardAnswerOf({ heard, shown });
  const isStreaming = heard?.status === 'streaming' && heard.partial !== '';
  const onPage = isStreaming ? undefined : shown?.answer();
  if (onPage && (shown?.status() === 'done' || !heard?.partial)) return onPage;
  return heard?.partial ? { markdown: heard.partial, messageId: heard.replyId } : undefined;
}

/** Joins the stream's whole branch with the few turns that the page has mounted. */
export function mergeWitnesses(heard: readonly StreamExchange[], shown: PageExchange[], isWhole: boolean): Exchange[] {
  const merged: Exchange[] = heard.map((one) => ({ id: one.userMessageId, heard: one }));
  const byId = new Map(merged.map((exchange) => [exchange.id, exchange]));
  const earlier: Exchange[] = [];
  let later: Exchange[] = [];
  let hasMet = false;
  for (const one of shown) {
    const id = one.userMessageId;
    const known = byId.get(id);
    if (known) {
      known.shown = one;
      later = [];
      hasMet = true;
    } else (hasMet || !id ? later : earlier).push({ id, shown: one });
  }
  if (heard.length === 0) return shown.map((one) => ({ id: one.userMessageId, shown: one }));
  // A bubble without an id is the newest prompt, which the stream may know already.
  const last = merged.at(-1);
  if (last && !last.shown && !hasEndedOnWire(last) && later.length === 1 && !later[0]?.id)
    last.shown = later.pop()?.shown;
  return [...(isWhole ? [] : earlier), ...merged, ...later];
}
