import type { Message, Source } from '../../wire.js';
import { referenceBlock } from '../features/blocks.js';
import { fileLink } from '../features/files.js';
import { t } from '../labels.js';
import type { Dialect } from '../markdown.js';
import { settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Attributes, Child } from '../vnode.js';
import { icon, iconButton } from './parts.js';

const languageNames: Record<string, string> = {
  js: 'JavaScript',
  javascript: 'JavaScript',
  ts: 'TypeScript',
  typescript: 'TypeScript',
  python: 'Python',
};
const languageName = (language: string) => languageNames[language] ?? language;
const words = (text: string, attributes: Attributes) => text.split(/(?<= )/).map((word) => span(attributes, word));

/** CodeMirror draws no newline characters, and only the lines near the viewport. */
function codeMirror(code: string, language: string): Child {
  const lines = code.split('\n');
  const shown = lines.slice(0, settings.codeLinesMounted).map((line) => div({ class: 'cm-line' }, line || h('br')));
  const missing = lines.length - shown.length;
  const content = {
    class: 'cm-content',
    'data-language': language,
    role: 'textbox',
    contenteditable: String(settings.editableAnswers),
  };
  const gap = missing > 0 && div({ class: 'cm-gap', style: `height:${missing * 20}px` });
  return div({ class: 'cm-editor' }, div({ class: 'cm-scroller' }, div(content, shown, gap)));
}

function table(header: Child[], rows: Child[][]): Child {
  const row = (tag: string, cells: Child[]) =>
    h(
      'tr',
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const element = h(
    'table',
    {},
    h('thead', {}, row('th', header)),
    h(
      'tbody',
      {},
      rows.map((cells) => row('td', cells)),
    ),
  );
  return div({ class: 'tableContainer' }, element, iconButton('Copy table'));
}

/** As in KaTeX, the formula's text appears three times over. */
function math(tex: string, display: boolean): Child {
  const glyphs = tex.replace(/\\[a-z]+|[{}^_]/gi, '');
  if (settings.mathMarkup === 'source') return span({ 'data-math-source': tex, class: display && 'block' }, glyphs);
  const semantics = h('semantics', {}, h('mrow', {}, glyphs), h('annotation', { encoding: 'application/x-tex' }, tex));
  const formula = span(
    { class: 'katex' },
    span({ class: 'katex-mathml' }, h('math', { display: display && 'block' }, semantics)),
    span({ class: 'katex-html', 'aria-hidden': 'true' }, glyphs),
  );
  return display ? span({ class: 'katex-display' }, formula) : formula;
}

function citation(message: Message, marker: string, pill: (source: Source) => Child): Child {
  const { citations, content_references } = message.metadata;
  const dagger = citations?.[Number(/^\ue200dagger\ue202(\d+)/.exec(marker)?.[1]) - 1];
  if (dagger) return pill(dagger.metadata);
  const reference = content_references?.find(({ matched_text }) => matched_text === marker);
  if (!reference?.items) return reference && referenceBlock(message, reference);
  // Further sources are only counted.
  return reference.items.map(({ title, url, supporting_websites: more }) =>
    pill({ url, title: more ? `${title} +${more.length}` : title }),
  );
}

function common(message: Message | undefined, pill: (source: Source) => Child) {
  return {
    table,
    math,
    link: (href: string, children: Child) =>
      fileLink(message, href, children) ??
      h('a', { href: /^(https?|mailto|sandbox):/.test(href) && href, target: '_blank' }, children),
    citation: (marker: string) => message && citation(message, marker, pill),
  };
}

export function shellDialect(message: Message | undefined, streaming: boolean): Dialect {
  return {
    ...common(message, ({ title, url }) =>
      h('a', { 'data-testid': 'chatgpt-citation', href: url }, h('img', { alt: '', src: 'data:,' }), span({}, title)),
    ),
    element: (tag, children) => h(tag, tag === 'p' ? { class: 'Paragraph-q7Lm2x', dir: 'auto' } : {}, children),
    text: (text) => (streaming && text.length < 2000 ? words(text, { class: 'FadeIn-p3Vd8k' }) : span({}, text)),
    inlineCode: (code) => span({ 'data-markdown-copy': 'inline-code' }, code),
    codeBlock(code, language) {
      const bare = h('code', { class: 'whitespace-pre block' }, span({}, code));
      const body = {
        code: bare,
        pre: h('pre', {}, bare),
        codemirror: settings.codeBlock === 'codemirror' && codeMirror(code, language),
      };
      const header = div({ 'data-markdown-copy': 'exclude' }, div({}, language), iconButton('Copy'));
      return div({ 'data-markdown-copy': 'code-block' }, header, body[settings.codeBlock]);
    },
  };
}

const components: Record<string, string> = { p: 'text', ul: 'list', ol: 'list', li: 'list-item' };

export function componentDialect(message: Message, streaming: boolean): Dialect {
  const base = shellDialect(message, streaming);
  const row = (cells: Child[]) =>
    h(
      'tr',
      {},
      cells.map((cell) => h('td', {}, cell)),
    );
  return {
    ...base,
    element(tag, children) {
      if (tag === 'strong') return span({ 'data-d-default-strong': true }, children);
      return h(tag, { 'data-d-component': /^h\d$/.test(tag) ? 'title' : components[tag] }, children);
    },
    text: (text) =>
      text.length < 2000 ? words(text, { 'data-d-stream-word': true }) : span({ 'data-d-stream-run': true }, text),
    inlineCode: (code) => h('code', { 'data-d-component': 'code' }, code),
    table: (header, rows) => h('table', { 'data-d-component': 'table' }, h('tbody', {}, [header, ...rows].map(row))),
    link: (href, children) =>
      href.startsWith('sandbox:')
        ? (fileLink(message, href, children, true) ?? span({ 'data-d-component': 'pressable', role: 'link' }, children))
        : base.link(href, children),
  };
}

export function classicDialect(message: Message): Dialect {
  return {
    ...common(message, ({ title, url }) =>
      span({ 'data-testid': 'webpage-citation-pill' }, h('a', { href: url }, span({}, title))),
    ),
    element: (tag, children) => h(tag, {}, children),
    text: (text) => text,
    inlineCode: (code) => h('code', {}, code),
    codeBlock(code, language) {
      const header = div(
        { class: 'select-none' },
        div({}, icon(), languageName(language)),
        div({}, iconButton('Copy'), button({ 'aria-label': t('Run code') }, t('Run'))),
      );
      const lines = code.split('\n').map((line, index) => [index > 0 && h('br'), span({}, line)]);
      // The inner `pre` was recorded with breaks in May, and with newline characters in July.
      const usesBreaks = settings.layout === 'classic-article';
      const body = {
        code: div({ class: 'cm-scroller' }, div({ class: 'cm-content whitespace-pre' }, lines)),
        pre: div(
          { class: 'cm-scroller' },
          h('pre', { class: 'cm-content' }, h('code', {}, usesBreaks ? lines : span({}, code))),
        ),
        codemirror: settings.codeBlock === 'codemirror' && codeMirror(code, language),
      };
      return h(
        'pre',
        { class: 'overflow-visible!' },
        div({}, header, div({ id: 'code-block-viewer' }, body[settings.codeBlock])),
      );
    },
  };
}
