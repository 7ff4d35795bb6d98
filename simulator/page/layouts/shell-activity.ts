import { textOf } from '../../wire.js';
import { t } from '../labels.js';
import { renderMarkdown } from '../markdown.js';
import { button, div, span } from '../vdom.js';
import type { Attributes, Child } from '../vnode.js';
import { shellDialect } from './dialects.js';
import type { ExchangeParts } from './layout.js';

export const markdownRoot = (attributes: Attributes, content: Child) =>
  div(
    { class: 'MarkdownRoot-w5Tn1c', dir: 'auto', 'data-markdown-text-style': 'assistant-message', ...attributes },
    content,
  );

const header = (...content: Child[]) => div({ class: 'group/activity-header' }, content);

/** The shimmer is a second copy of the word. */
const thinkingHeader = () =>
  header(
    button({ class: 'absolute', 'aria-expanded': 'true' }),
    span({}, t('Thinking'), span({ 'aria-hidden': 'true' }, t('Thinking'))),
  );

/** Progress before the answer. Its newest prose is animated just as a streaming answer is. */
export function activity({ exchange, reply }: ExchangeParts): Child {
  const thinking = exchange.state === 'in_progress' && reply.answers.length === 0;
  const stopped = exchange.state === 'cancelled' && reply.answers.every((answer) => !textOf(answer));
  const steps = reply.progress.map(({ message, text, tone }, index) => {
    const animated = thinking && tone === 'primary' && index === reply.progress.length - 1;
    const prose = markdownRoot(
      { 'data-markdown-text-tone': tone, 'data-markdown-animated': animated },
      renderMarkdown(text, shellDialect(undefined, animated)),
    );
    return message.recipient === 'all' ? prose : header(span({}, prose));
  });
  const title = thinking ? thinkingHeader() : header(span({}, t(stopped ? 'Stopped thinking' : 'Worked for 4s')));
  return div(
    { key: 'activity' },
    span({ hidden: true, 'data-chatgpt-agent-turn-start': true }),
    (thinking || stopped || steps.length > 0) && div({}, title, div({}, steps)),
  );
}
