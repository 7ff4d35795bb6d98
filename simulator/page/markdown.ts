import { Marked, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from 'marked';
import { h } from './vdom.js';
import type { Child } from './vnode.js';

/** How one layout draws the parts of Markdown that layouts differ in. */
export interface Dialect {
  element(tag: string, children: Child): Child;
  text(text: string): Child;
  inlineCode(code: string): Child;
  codeBlock(code: string, language: string): Child;
  table(header: Child[], rows: Child[][]): Child;
  math(tex: string, display: boolean): Child;
  citation(marker: string): Child;
  link(href: string, children: Child): Child;
}

function extension(name: string, start: RegExp, pattern: RegExp): TokenizerExtension {
  return {
    name,
    level: 'inline',
    start: (source) => start.exec(source)?.index,
    tokenizer(source) {
      const match = pattern.exec(source);
      return match ? { type: name, raw: match[0], text: match[1] ?? match[2] ?? '' } : undefined;
    },
  };
}

const extensions = [
  extension('inlineMath', /\\\(/, /^\\\(([\s\S]+?)\\\)/),
  extension('displayMath', /\\\[|\$\$/, /^(?:\\\[([\s\S]+?)\\\]|\$\$([\s\S]+?)\$\$)/),
  extension('citation', /\ue200/, /^\ue200[^\ue201]*\ue201?/),
];

function decodeEntities(text: string): string {
  const decode = (entity: string) =>
    new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? '';
  return text.replace(/&#?\w+;/g, decode);
}

function renderToken(any: Token, dialect: Dialect): Child {
  const inner = (tokens: Token[] = []) => tokens.map((token) => renderToken(token, dialect));
  if (any.type === 'citation') return dialect.citation(any.raw);
  if (any.type.endsWith('Math')) return dialect.math((any as Tokens.Text).text.trim(), any.type === 'displayMath');
  const token = any as MarkedToken;
  switch (token.type) {
    case 'paragraph':
      return dialect.element('p', inner(token.tokens));
    case 'heading':
      return dialect.element(`h${token.depth}`, inner(token.tokens));
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return dialect.element(token.type, inner(token.tokens));
    case 'list': {
      const items = token.items.map((item) => dialect.element('li', inner(item.tokens)));
      return token.ordered && token.start !== 1
        ? h('ol', { start: token.start }, items)
        : dialect.element(token.ordered ? 'ol' : 'ul', items);
    }
    case 'checkbox':
      return [h('input', { type: 'checkbox', disabled: true, checked: token.checked }), ' '];
    case 'table': {
      const cells = (row: Tokens.TableCell[]) => row.map((cell) => inner(cell.tokens));
      return dialect.table(cells(token.header), token.rows.map(cells));
    }
    case 'code':
      return dialect.codeBlock(token.text, token.lang ?? '');
    case 'codespan':
      return dialect.inlineCode(token.text);
    case 'link':
      return dialect.link(token.href, inner(token.tokens));
    case 'image':
      return h('img', { src: token.href, alt: token.text });
    case 'br':
    case 'hr':
      return h(token.type);
    case 'text':
      return token.tokens ? inner(token.tokens) : dialect.text(decodeEntities(token.text));
    case 'html':
      return token.block ? dialect.element('p', dialect.text(token.text.trimEnd())) : dialect.text(token.text);
    case 'escape':
      return dialect.text(token.text);
    default:
      return undefined;
  }
}

export function renderMarkdown(source: string, dialect: Dialect): Child {
  // The extensions search ahead at every step, which is slow on long text that has no use for them.
  const marked = /\\[([]|\$\$|\ue200/.test(source) ? new Marked({ extensions }) : new Marked();
  return marked.lexer(source).map((token) => renderToken(token, dialect));
}
