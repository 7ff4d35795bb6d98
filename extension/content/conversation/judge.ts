import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { PageExchange } from '../page/page.js';
import type { StreamExchange } from '../stream/stream-view.js';
import { type Exchange, isDelivered } from './exchange.js';
import type { Witnesses } from './witnesses.js';

export type Verdict = Pick<
  Sighting,
  'status' | 'delivered' | 'isLive' | 'source' | 'conversationId' | 'answer' | 'trouble'
>;

const UNHEARD_END = 'The stream never showed the end of this answer, so it was read from the page.';
const UNREAD_FRAME = 'The answer has an embedded frame, which cannot be read.';
/** A page shows these only on the server's word, and a reload takes most of them away. */
const FINAL_NOTICES = ['message_too_long', 'usage_cap', 'conversation_full', 'answer_choice'];

/** How a turn stands. It is `done` only on a positive sign from that very turn. */
export function judge(witnesses: Witnesses, exchange: Exchange, trustPage: boolean): Verdict {
  const { heard, shown } = exchange;
  const delivered = isDelivered(exchange);
  const conversationId = heard?.conversationId ?? (shown && witnesses.conversationId());
  const verdict = heard ? byStream(witnesses, heard, shown, trustPage) : byPage(witnesses, shown, delivered);
  // A caller needs the conversation's lasting id as much as the answer.
  if (verdict.status === 'done' && !conversationId) return { status: 'generating', source: verdict.source, delivered };
  return { ...verdict, delivered: delivered || verdict.status === 'done', conversationId };
}

type Standing = Omit<Verdict, 'delivered' | 'conversationId'>;

function byStream(
  witnesses: Witnesses,
  heard: StreamExchange,
  shown: PageExchange | undefined,
  trustPage: boolean,
): Standing {
  const { status, answer, trouble } = heard;
  const source = 'stream';
  if (status === 'done' && answer && shown?.hasFrame())
    return { status, source, answer: { ...answer, lossy: answer.lossy ?? UNREAD_FRAME } };
  if (status === 'done' || status === 'stopped' || status === 'failed') return { status, source, answer, trouble };
  if (status === 'refused') return { status: 'failed', source, trouble };
  if (status === 'pending' || status === 'streaming') {
    return { status: heard.delivered ? 'generating' : 'pending', source, isLive: true };
  }
  const onPage = shown?.status();
  // Where the server holds an unfinished answer, a page that draws it as finished is wrong.
  const pageAnswer =
    trustPage && onPage === 'done' && status === 'broken' && !heard.partial ? shown?.answer() : undefined;
  if (pageAnswer)
    return { status: 'done', source: 'page', answer: { ...pageAnswer, lossy: pageAnswer.lossy ?? UNHEARD_END } };
  if (onPage === 'stopped') return { status: 'stopped', source };
  const shownTrouble = shown?.trouble();
  const isLive = status === 'waiting' || onPage === 'running';
  // The rest may come by a way that the witness cannot see. If the page has finished, a reload will tell.
  const isWell = status === 'waiting' && !shownTrouble && onPage !== 'done' && !witnesses.page.failureText();
  return { status: isWell ? 'generating' : 'stalled', source, isLive, trouble: trouble ?? shownTrouble };
}

function byPage(witnesses: Witnesses, shown: PageExchange | undefined, delivered: boolean): Standing {
  const source = 'page';
  const status = shown?.status();
  const answer = status === 'done' ? shown?.answer() : undefined;
  if (answer) return { status: 'done', source, answer };
  if (status === 'stopped' && delivered) return { status, source };
  const trouble = shown?.trouble();
  const isLive = status === 'running';
  if (!isLive && trouble && FINAL_NOTICES.includes(trouble.code)) return { status: 'failed', source, trouble };
  if (isLive && !trouble && !witnesses.page.failureText())
    return { status: delivered ? 'generating' : 'pending', source, isLive };
  // The same banner shows whether or not the server is still at work, so only rereading can tell.
  return { status: 'stalled', source, isLive, trouble };
}
