import { type ContentReference, type Message, textOf } from '../../wire.js';
import { t } from '../labels.js';
import { iconButton } from '../layouts/parts.js';
import { type Dialect, renderMarkdown } from '../markdown.js';
import { isClassic } from '../runtime.js';
import { button, div, h } from '../vdom.js';
import type { Child } from '../vnode.js';
import { unknownWidget } from './cards.js';

/** What a marker that is no citation of a page shows. */
export function referenceBlock(message: Message, { type, alt, products }: ContentReference): Child {
  if (type === 'product_entity') return button({ class: 'entity-underline' }, alt.slice(1, -3));
  const cards = products?.map(({ title, price }) =>
    div({ role: 'button', tabindex: 0 }, h('img', { alt: '', src: 'data:,' }), div({}, title), div({}, price)),
  );
  return cards
    ? div({ 'data-testid': 'products-widget' }, cards)
    : message.metadata.simulator_blocks && unknownWidget(type);
}

function diagram(source: string): Child {
  const labels = (
    source
      .split('\n')
      .slice(1)
      .join(' ')
      .match(/\p{L}+/gu) ?? []
  ).map((word) => h('g', {}, h('text', {}, word)));
  return div(
    {},
    div({ 'data-block-actions': 'true', 'data-markdown-copy': 'exclude' }, iconButton('Diagram options')),
    div(
      { 'data-code-block-preview-pane': 'mermaid' },
      div(
        { 'data-mermaid-render-status': 'ready' },
        h('svg', { role: 'img', 'aria-label': t('Mermaid diagram') }, labels),
      ),
    ),
  );
}

function writingBlock(body: string, dialect: Dialect): Child {
  const attributes = isClassic
    ? { 'data-writing-block': 'true' }
    : {
        'data-markdown-copy': 'rich-block',
        'data-client-defined-widget': 'writing_block',
        'data-markdown-copy-text': body,
      };
  const header = div({ 'data-markdown-copy': !isClassic && 'exclude' }, iconButton('Copy'));
  return div(
    attributes,
    header,
    div({ class: 'ProseMirror', contenteditable: 'true', role: 'textbox' }, renderMarkdown(body, dialect)),
  );
}

/** An answer's Markdown, with its writing blocks, diagrams and dagger citations. */
export function renderAnswer(message: Message, base: Dialect, text = textOf(message)): Child {
  const { citations, simulator_blocks } = message.metadata;
  const source = citations ? text.replace(/【(\d+)†[^】]*】/g, '\ue200dagger\ue202$1\ue201') : text;
  if (!simulator_blocks) return renderMarkdown(source, base);
  const codeBlock = (code: string, language: string) =>
    language === 'mermaid' && !isClassic ? diagram(code) : base.codeBlock(code, language);
  const dialect = { ...base, codeBlock };
  return source
    .split(/^:::writing\{.*\}\n([\s\S]*?)(?:\n:::$|(?![\s\S]))/m)
    .map((part, index) => (index % 2 ? writingBlock(part, dialect) : renderMarkdown(part, dialect)));
}
