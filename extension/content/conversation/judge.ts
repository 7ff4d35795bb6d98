import { withLoss } from '../../../shared/loss.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import { THINKING_FAILED } from '../page/wording.js';
import type { StreamExchange } from '../stream/stream-view.js';
import { type Exchange, heardAnswerOf, isDelivered } from './exchange.js';
import type { Witnesses } from './witnesses.js';

export type Verdict = Omit<
  Sighting,
  'attemptId' | 'documentId' | 'sequence' | 'link' | 'userMessageId' | 'partial' | 'thoughts'
>;
type Standing = Omit<Verdict, 'delivered' | 'conversationId' | 'toolUses'>;

const UNHEARD_END = 'The stream never showed the end of this answer, so it was read from the page.';
const UNSEEN_STEER = 'Another message came before this turn had ended, and this is the answer that follows that one.';
const POSSIBLE_STEER = 'Another message came before this turn was seen to end, and may have cut this answer short.';
const UNANSWERED_STEER = 'A message was added to this turn, and the page shows no answer after it.';
/** A page shows these only on the server's word, and a reload takes most of them away. */
const FINAL_NOTICES = ['message_too_long', 'usage_cap', 'conversation_full'];

/** How a turn stands. It is `done` only on a positive sign from that very turn. */
export function judge(witnesses: Witnesses, exchange: Exchange, trustPage: boolean): Verdict {
  const { heard, shown } = exchange;
  const conversationId = heard?.conversationId ?? (shown && witnesses.conversationId());
  const standing = standingOf(witnesses, exchange, trustPage);
  const { status, source, pendingWork } = standing;
  const delivered = isDelivered(exchange) || status === 'done' || pendingWork !== undefined;
  const known = {
    delivered,
    conversationId,
    isSteered: standing.isSteered || heard?.isSteered || shown?.isSteered || undefined,
    toolUses: heard?.toolUses,
  };
  // A caller needs the conversation's lasting id as much as the answer.
  if (status === 'done' && !conversationId && !witnesses.isTemporary())
    return { ...known, status: 'generating', source };
  return { ...standing, ...known, isRefused: (heard?.status === 'refused' && !delivered) || undefined };
}

function standingOf(witnesses: Witnesses, exchange: Exchange, trustPage: boolean): Standing {
  const { heard } = exchange;
  const pendingWork = witnesses.questions.openIn(exchange);
  if (pendingWork) return { status: 'generating', source: heard ? 'stream' : 'page', isLive: true, pendingWork };
  if (heard) return byStream(witnesses, exchange, heard, trustPage);
  return bySteer(witnesses, exchange, trustPage) ?? byPage(witnesses, exchange, trustPage);
}

function byStream(witnesses: Witnesses, exchange: Exchange, heard: StreamExchange, trustPage: boolean): Standing {
  const { shown } = exchange;
  const { status, trouble, pendingWork, isStopUnconfirmed } = heard;
  const source = 'stream';
  if (status === 'done') return { status, source, answer: heardAnswerOf(exchange), trouble };
  const hasFailed = (status === 'stopped' || status === 'broken') && shown?.trouble() === THINKING_FAILED;
  if (hasFailed) return { status: 'failed', source, trouble: THINKING_FAILED };
  if (status === 'stopped') return { status, source, trouble, isStopUnconfirmed };
  if (status === 'failed' || status === 'refused') return { status: 'failed', source, trouble };
  if (status === 'pending' || status === 'streaming') {
    return { status: heard.delivered ? 'generating' : 'pending', source, isLive: true };
  }
  // The page draws such a turn as finished all along.
  if (status === 'waiting' && (pendingWork === 'research' || pendingWork === 'image'))
    return { status: 'generating', source, isLive: true, pendingWork };
  const onPage = shown?.status();
  // Where the server holds an unfinished answer, a page that draws it as finished is wrong.
  const pageAnswer =
    trustPage && onPage === 'done' && status === 'broken' && !heard.partial ? shown?.answer() : undefined;
  if (pageAnswer) return { status: 'done', source: 'page', answer: withLoss(pageAnswer, UNHEARD_END) };
  if (onPage === 'stopped') return { status: 'stopped', source, isStopUnconfirmed: shown?.wasStopPressed };
  const shownTrouble = shown?.trouble();
  const isLive = status === 'waiting' || onPage === 'running';
  // The rest may come by a way that the witness cannot see. If the page has finished, a reload will tell.
  const isWell = status === 'waiting' && !shownTrouble && onPage !== 'done' && !witnesses.page.failureText();
  return { status: isWell ? 'generating' : 'stalled', source, isLive, trouble: trouble ?? shownTrouble };
}

function markLossy(standing: Standing, reason: string): Standing {
  return { ...standing, answer: standing.answer && withLoss(standing.answer, reason) };
}

/** A steered turn stands as the message that was added to it does. */
function bySteer(witnesses: Witnesses, exchange: Exchange, trustPage: boolean): Standing | undefined {
  // Such a turn shares its element, and so its reply, with that message.
  if (exchange.shown?.isSteered || !exchange.id) return undefined;
  const exchanges = witnesses.exchanges();
  const index = exchanges.findLastIndex(({ id }) => id === exchange.id);
  const next = index < 0 ? undefined : exchanges[index + 1];
  const steer = witnesses.steers.note(exchange, next);
  if (!next || !steer || (steer === 'likely' && !trustPage)) return undefined;
  if (steer === 'possible') return markLossy(byPage(witnesses, exchange, trustPage), POSSIBLE_STEER);
  const standing = standingOf(witnesses, next, trustPage);
  const { status, answer } = standing;
  if (!isDelivered(next) && status !== 'pending') {
    // The message was turned down, or else the turn goes on above it.
    const own = byPage(witnesses, exchange, trustPage);
    return standing.trouble ? own : { ...markLossy(own, UNANSWERED_STEER), isSteered: true };
  }
  return {
    ...standing,
    status: status === 'pending' ? 'generating' : status,
    answer: answer && steer === 'likely' ? withLoss(answer, UNSEEN_STEER) : answer,
    isSteered: true,
  };
}

function byPage(witnesses: Witnesses, exchange: Exchange, trustPage: boolean): Standing {
  const { shown } = exchange;
  const source = 'page';
  const status = shown?.status();
  const pendingWork = status === 'done' || status === 'unclear' ? shown?.pendingWork() : undefined;
  // Only a load's traffic holds a report. Where none will be heard, the answer is given as lacking it.
  const canCome =
    pendingWork === 'image' || (pendingWork === 'research' && (witnesses.wantsStream || status !== 'done'));
  if (canCome && !trustPage) return { status: 'generating', source, isLive: true, pendingWork };
  const hasEnded =
    (status === 'done' || pendingWork === 'research') && !witnesses.questions.awaitsContinuation(exchange);
  const answer = hasEnded ? shown?.answer() : undefined;
  if (answer) return { status: 'done', source, answer };
  const delivered = isDelivered(exchange);
  if (status === 'stopped' && delivered) return { status, source };
  const trouble = shown?.trouble();
  const isLive = status === 'running';
  if (!isLive && trouble && (trouble === THINKING_FAILED || FINAL_NOTICES.includes(trouble.code)))
    return { status: 'failed', source, trouble };
  if (isLive && !trouble && !witnesses.page.failureText())
    return { status: delivered ? 'generating' : 'pending', source, isLive };
  // The same banner shows whether or not the server is still at work, so only rereading can tell.
  return { status: 'stalled', source, isLive, trouble };
}
