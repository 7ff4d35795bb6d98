import { fingerprint } from './account.js';
import { blockerOf } from './blockers.js';
import { capture } from './capture.js';
import { composerOf } from './composer/composer.js';
import { controls } from './controls.js';
import { onChange } from './dom/changes.js';
import { isInside, only, outermost, shown } from './dom/find.js';
import { wordsOf } from './dom/text.js';
import type { ExchangeParts } from './layouts/layout.js';
import { pageNotices } from './notices.js';
import type { Page, PageExchange } from './page.js';
import { exchangeOf } from './read-exchange.js';
import { inReply } from './reply.js';
import { selectorsWith } from './selectors.js';
import { watchStopPresses } from './stop-button.js';
import { listedConversations, markupConversationId, projectTitle, scrollTo, showsFirstExchange } from './thread.js';
import { outsideTurns, partsOf, turnsOf, type View, viewOf } from './view.js';

function exchangesOf(view: View, from: number): PageExchange[] {
  const parts = partsOf(view).slice(from);
  const last = parts.at(-1);
  const isLast = (part: ExchangeParts): boolean =>
    part === last || (!!part.isSteered && part.replyTurn === last?.replyTurn);
  return parts.map((part) => exchangeOf(view, part, isLast(part)));
}

function activityText(view: View): string {
  const lines = [
    ...outermost(inReply(view, turnsOf(view).at(-1), view.css.activity)),
    ...outsideTurns(view, '[role="status"]:not(.sr-only)'),
  ];
  return lines
    .filter((line) => !isInside(line, view.css.answer))
    .map((line) => wordsOf(line))
    .join('\n')
    .trim();
}

export function createPage(): Page {
  let selectors = selectorsWith({});
  const inView = <T>(read: (view: View) => T): T | undefined => {
    const view = viewOf(selectors);
    return view && read(view);
  };
  watchStopPresses(() => viewOf(selectors));
  const blocker: Page['blocker'] = () => blockerOf(viewOf(selectors), selectors.site);
  const lastExchange: Page['lastExchange'] = () => inView((view) => exchangesOf(view, -1)[0]);

  return {
    url: () => location.href,
    title: () => document.title,
    layout: () => viewOf(selectors)?.layout.name,
    isBlank: () =>
      !document.body ||
      (!viewOf(selectors) &&
        shown(document, 'button,textarea,iframe').length === 0 &&
        !wordsOf(document.body, 'noscript')),
    markupConversationId: () => inView(markupConversationId),
    projectTitle: () => inView(projectTitle),
    fingerprint,
    isParsing: () => document.readyState === 'loading',
    isLoading: () => document.readyState !== 'complete',
    loadNotice: () => pageNotices(viewOf(selectors), selectors.site).find(({ code }) => code === 'cannot_load'),
    blocker,
    stopButton() {
      const button = inView((view) => only(controls(view, 'stop')));
      return button && { click: () => button.click() };
    },
    exchanges: () => inView((view) => exchangesOf(view, 0)) ?? [],
    lastExchange,
    showsFirstExchange: () => inView(showsFirstExchange) ?? false,
    scrollTo: (end) => inView((view) => scrollTo(view, end)),
    activityText: () => inView(activityText) ?? '',
    failureText() {
      const troubles = [blocker(), lastExchange()?.trouble(), ...pageNotices(viewOf(selectors), selectors.site)];
      return [...new Set(troubles.flatMap((found) => found?.message ?? []))].join('\n');
    },
    // biome-ignore lint/performance/useDomNodeTextContent: hidden pages and scripts must stay out.
    pageText: () => document.body?.innerText ?? '',
    listedConversations: () => inView(listedConversations) ?? [],
    composer: () => inView(composerOf),
    view: () => viewOf(selectors),
    selectors: () => selectors,
    capture,
    overrideSelectors(cssByName) {
      selectors = selectorsWith(cssByName);
    },
    onChange,
  };
}
