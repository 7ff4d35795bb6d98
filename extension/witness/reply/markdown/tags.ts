// Parses the tags and directives of a component answer. MDX parsers do not fit: they throw at the first `a < b` or `{#if}`.
// Nothing here is ever run, and whatever does not parse stays text.

import JSON5 from 'json5';
import { withoutCode } from './code.js';

export type Node = string | Tag;

export interface Tag {
  /** A directive is named by its opening, such as `#each` or `@body`. */
  name: string;
  /** A value is `SCRIPT` where it is an expression that only running could tell. */
  attributes: Map<string, unknown>;
  children: Node[];
}

export const SCRIPT = Symbol('script');

const MAX_DEPTH = 40;
const START = /<(\/?)([a-z][\w.-]*)(?=[\s/>])|\{([@#:/])([a-z]+)(?=[\s}])/gi;
const ATTRIBUTE = /\s+([a-z_][\w:.-]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(?=\{)))?|\s*(\/?)>/iy;
const IN_SCRIPT = /\\.|[{}"'`\n]/gs;
const DIRECTIVES = /^(@(body|const|html|render)|[#/](each|if|await|key|snippet)|:(else|then|catch))$/;
/** Markdown carries these as they are. */
const INLINE_HTML = /^([biu]|em|strong|su[bp]|kbd|[bh]r)$/;
/** What stands between their tags is plain text. */
const RAW = /^(CodeBlock|code|escape|math|Math|pre|script|style)$/;
const ENTITIES: Record<string, string> = { amp: '&', quot: '"', apos: "'", lt: '<', gt: '>' };

/** A literal's value: a string, number, list or object. */
export function literalOf(expression: string): unknown {
  const template = /^\s*(?:String\.raw)?`([^`]*)`\s*$/.exec(expression)?.[1];
  if (template !== undefined) return template.includes('${') ? SCRIPT : template;
  try {
    return JSON5.parse(expression);
  } catch {
    return SCRIPT;
  }
}

class Parser {
  private readonly root: Tag = { name: '', attributes: new Map(), children: [] };
  /** The tags that are open, outermost first. `written` is the opening as it stands in the source. */
  private readonly open: { tag: Tag; written: string }[] = [];
  /** Raw tags that are known to have no closing further on. */
  private readonly unclosed = new Set<string>();
  /** How much may still be read in vain, so that broken markup takes linear time too. */
  private patience: number;

  constructor(private readonly source: string) {
    this.patience = source.length * 4;
  }

  parse(): Node[] {
    const { source } = this;
    const prose = withoutCode(source);
    let done = 0;
    for (const match of source.matchAll(START)) {
      if (match.index < done || prose[match.index] === '\0' || this.patience < 0) continue;
      const step = match[3] ? this.directiveAt(match) : this.tagAt(match);
      if (!step) continue;
      this.add(source.slice(done, match.index));
      step.apply(source.slice(match.index, step.end));
      done = step.end;
    }
    this.add(source.slice(done));
    this.closeFrom(0);
    return this.root.children;
  }

  private directiveAt({ 3: sign, 4: word, index }: RegExpExecArray) {
    const end = DIRECTIVES.test(`${sign}${word}`) ? this.endOfBraces(index) : undefined;
    if (end === undefined) return undefined;
    const tag: Tag = { name: `${sign}${word}`, attributes: new Map(), children: [] };
    const apply = (written: string): void => {
      if (sign === '/') this.close(`#${word}`, written);
      else if (sign === '#') this.begin(tag, written);
      else this.add(tag);
    };
    return { end, apply };
  }

  private tagAt({ 0: start, 1: slash, 2: name = '', index }: RegExpExecArray) {
    const head = INLINE_HTML.test(name) ? undefined : this.headAt(index + start.length);
    if (!head) return undefined;
    const { attributes, end, isEmpty } = head;
    const tag: Tag = { name, attributes, children: [] };
    if (slash) return { end, apply: (written: string) => this.close(name, written) };
    if (isEmpty) return { end, apply: () => this.add(tag) };
    if (!RAW.test(name)) return { end, apply: (written: string) => this.begin(tag, written) };
    const closing = this.unclosed.has(name) ? -1 : this.source.indexOf(`</${name}>`, end);
    if (closing < 0) return void this.unclosed.add(name);
    tag.children = [this.source.slice(end, closing)];
    return { end: closing + `</${name}>`.length, apply: () => this.add(tag) };
  }

  /** From after a tag's name to after its `>`. */
  private headAt(start: number) {
    const attributes = new Map<string, unknown>();
    for (let at: number | undefined = start; at !== undefined; ) {
      ATTRIBUTE.lastIndex = at;
      const { 0: read = '', 1: name, 2: double, 3: single, 4: slash } = ATTRIBUTE.exec(this.source) ?? [];
      const end: number = at + read.length;
      if (slash !== undefined) return { attributes, end, isEmpty: slash === '/' };
      this.patience -= read.length;
      if (!name) break;
      const quoted = (double ?? single)?.replace(/&(\w+);/g, (entity, word) => ENTITIES[word] ?? entity);
      const isBraced: boolean = quoted === undefined && read.includes('=');
      at = isBraced ? this.endOfBraces(end) : end;
      attributes.set(name, isBraced && at ? literalOf(this.source.slice(end + 1, at - 1)) : (quoted ?? true));
    }
    return undefined;
  }

  private endOfBraces(start: number): number | undefined {
    let [depth, quote] = [0, ''];
    IN_SCRIPT.lastIndex = start;
    for (let match = IN_SCRIPT.exec(this.source); match; match = IN_SCRIPT.exec(this.source)) {
      const [sign] = match;
      if (quote) quote = sign === quote || (sign === '\n' && quote !== '`') ? '' : quote;
      else if (/^["'`]$/.test(sign)) quote = sign;
      else depth += Number(sign === '{') - Number(sign === '}');
      if (depth === 0) return IN_SCRIPT.lastIndex;
    }
    this.patience -= this.source.length - start;
    return undefined;
  }

  private add(node: Node): void {
    const { children } = this.open.at(-1)?.tag ?? this.root;
    const last = children.at(-1);
    if (typeof node === 'string' && typeof last === 'string') children[children.length - 1] = last + node;
    else if (node) children.push(node);
  }

  private begin(tag: Tag, written: string): void {
    if (this.open.length < MAX_DEPTH) this.open.push({ tag, written });
    else this.add(written);
  }

  private close(name: string, written: string): void {
    const depth = this.open.findLastIndex(({ tag }) => tag.name === name);
    if (depth >= 0) this.closeFrom(depth + 1);
    this.add((depth >= 0 && this.open.pop()?.tag) || written);
  }

  /** An opening that is never closed was text, as in `List<String>`, unless it has a value or is a directive. */
  private closeFrom(depth: number): void {
    while (this.open.length > depth) {
      const { tag, written } = this.open.pop() as (typeof this.open)[number];
      const isMarkup = tag.name.startsWith('#') || [...tag.attributes.values()].some((value) => value !== true);
      for (const node of isMarkup ? [tag] : [written, ...tag.children]) this.add(node);
    }
  }
}

export const parseTags = (source: string): Node[] => new Parser(source).parse();
