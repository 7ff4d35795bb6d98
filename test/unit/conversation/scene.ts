// Two witnesses that say whatever a test sets, under the real agent's parts.
import { judge } from '../../../extension/content/conversation/judge.js';
import { Witnesses } from '../../../extension/content/conversation/witnesses.js';

export const CHAT = 'https://chatgpt.com/c/c1';

/** An exchange in the page. */
export const shown = (id, status, { text = `prompt ${id}`, markdown, work, trouble, ...rest } = {}) => ({
  userMessageId: id,
  prompt: () => ({ text, isCut: false }),
  hasReply: () => markdown !== undefined,
  status: () => status,
  answer: () => markdown && { markdown, source: 'page' },
  hasFrame: () => work === 'research',
  pendingWork: () => work,
  replyId: () => markdown && `reply ${markdown}`,
  trouble: () => trouble && { code: trouble, message: trouble },
  ...rest,
});

/** An exchange in the stream. */
export const heard = (id, status, { markdown = '', answer, ...rest } = {}) => ({
  userMessageId: id,
  conversationId: 'c1',
  prompt: `prompt ${id}`,
  delivered: status !== 'refused',
  status,
  partial: markdown,
  thoughts: '',
  answer: status === 'done' ? { markdown, source: 'stream', ...answer } : undefined,
  activity: 0,
  ...rest,
});

export function createScene(start = {}) {
  const now = { url: CHAT, shown: [], sent: [], loaded: undefined, complete: true, ...start };
  const page = {
    url: () => now.url,
    exchanges: () => now.shown,
    lastExchange: () => now.shown.at(-1),
    isParsing: () => now.isParsing ?? false,
    showsFirstExchange: () => true,
    markupConversationId: () => undefined,
    blocker: () => undefined,
    stopButton: () => undefined,
    failureText: () => '',
  };
  const stream = {
    sent: () => now.sent,
    conversation: () => now.loaded && { exchanges: now.loaded, complete: now.complete },
    details: () => now.loaded && {},
    loadTrouble: () => now.loadTrouble,
  };
  const witnesses = new Witnesses(page, stream, true);
  witnesses.noteChange();
  return {
    witnesses,
    change(changes) {
      Object.assign(now, changes);
      witnesses.noteChange();
    },
    verdictOn: (id, trustPage = false) =>
      judge(
        witnesses,
        witnesses.exchanges().find((exchange) => exchange.id === id),
        trustPage,
      ),
  };
}
