import { withLoss } from '../../../shared/loss.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import { type Exchange, isDelivered, promptOf, replyOf } from './exchange.js';
import type { Witnesses } from './witnesses.js';

type Message = Transcript['messages'][number];
/** `unproven`: no witness shows how it ended. */
type Ending = Message['ending'] | 'unproven';

const LOSSES = {
  stopped: 'This reply was stopped before its end.',
  broken: 'This reply broke off before its end.',
  running: 'This reply is not finished yet.',
  unproven: 'Nothing shows that this reply is whole.',
  missing: 'No reply to this prompt could be found.',
  cutPrompt: 'The page shows only the beginning of this prompt.',
};

function endingOf({ heard, shown }: Exchange, isRunning: boolean): Ending {
  if (isRunning) return 'running';
  const onPage = heard?.status === 'done' ? undefined : shown?.status();
  if (heard?.status === 'stopped' || onPage === 'stopped') return 'stopped';
  if (heard?.status === 'done' || (!heard && onPage === 'done')) return undefined;
  const isUnclear = heard ? heard.status !== 'failed' && !heard.partial && onPage === 'done' : onPage === 'unclear';
  return isUnclear ? 'unproven' : 'broken';
}

function replyMessage(exchange: Exchange, isRunning: boolean): Message[] {
  const ending = endingOf(exchange, isRunning);
  const reply = replyOf(exchange);
  // The transcript's `isGenerating` says that one is to come.
  if (!reply && isRunning) return [];
  const {
    messageId: id,
    markdown = '',
    lossy,
    artifacts,
  } = reply && ending ? withLoss(reply, LOSSES[ending]) : (reply ?? {});
  if (reply)
    return [{ id, role: 'assistant', markdown, artifacts, lossy, ending: ending === 'unproven' ? undefined : ending }];
  if (ending === 'stopped') return [{ role: 'assistant', markdown, lossy: LOSSES.stopped, ending }];
  return [{ role: 'assistant', markdown, lossy: LOSSES.missing, ending: 'broken' }];
}

export function messagesOf(witnesses: Witnesses, exchanges: Exchange[]): Message[] {
  const last = exchanges.at(-1);
  const isGenerating = witnesses.isGenerating(last);
  return exchanges.flatMap((exchange, index): Message[] => {
    if (!isDelivered(exchange)) return [];
    const { id, heard, shown } = exchange;
    const { text, isCut } = promptOf(exchange);
    const names = heard ? heard.uploads : shown?.uploads?.();
    const uploads = names?.length ? names : undefined;
    const prompt: Message[] =
      id || text ? [{ id, role: 'user', markdown: text, uploads, lossy: isCut ? LOSSES.cutPrompt : undefined }] : [];
    // A steered turn's answer stands once, after the last message that was added to it.
    const next = exchanges[index + 1];
    const isContinued = !!next && isDelivered(next) && (heard ? next.heard?.steers !== undefined : !!shown?.isSteered);
    // Stop stays for a moment after the stream's end, and shows early for a prompt that is not yet drawn.
    const isRunning =
      exchange === last && isGenerating && (heard?.status !== 'done' || !!witnesses.questions.openIn(exchange));
    return isContinued ? prompt : [...prompt, ...replyMessage(exchange, isRunning)];
  });
}

/** A bubble without a reply may or may not have reached the server, unless it is on its way or shows an error. */
export function hasDoubtfulPrompt(exchanges: Exchange[]): boolean {
  return exchanges.some((one) => !one.heard && !isDelivered(one) && one.shown?.status() === 'unclear');
}
