// Writes a component answer as Markdown. Any tag that is not known is a wrapper, whose text is given in order.

import { fields, text } from '../../../json.js';
import type { Findings } from '../findings.js';
import { type Message, metadataOf, textOf } from '../message.js';
import { headersOf } from './blocks.js';
import type { Citations } from './citations.js';
import { replaceOutsideCode } from './code.js';
import { attributeWords, isMoreThanText, isOrnament, isRaw, ownMarkdown } from './component-parts.js';
import { literalOf, type Node, parseTags, type Tag } from './tags.js';
import { table } from './widgets.js';

const ALWAYS_INLINE = /^(\w*Cite|Entity|Link|a|escape|icon|favicon|span)$/;
/** Their children are the parts of one line. */
const LINES = /^(text|title|caption|label|badge|p|h\d|span|bold|italic|Link|a)$/;
const MARKS: Record<string, string> = { bold: '**', italic: '*', strikethrough: '~~', del: '~~' };
/** `{item.name}`, but not TeX's `\frac{a}{b}`. */
const VARIABLE = /(?<![\\^_}]|\\[a-zA-Z]{1,20})\{\s*[a-z_$(][^{}\n]{0,300}\}/gi;
const QUOTED = /\{\s*("(?:\\.|[^"\\\n]){0,5000}"|'[^'\n]{0,5000}')\s*\}/g;
/** Stands where only a script could give the text. */
const GAP = '\ue2ff';

const isTag = (node: Node | undefined): node is Tag => typeof node === 'object';
const indent = (block: string, marker: string): string =>
  marker + block.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
const wordsIn = (markdown: string): string[] => markdown.match(/[\p{L}\p{N}]+/gu) ?? [];

/** Text inside a tag is indented for the eye, and Markdown would take that for code. */
function dedent(children: Node[]): Node[] {
  const indents = children.flatMap((child) => (isTag(child) ? [] : (child.match(/\n[ \t]*(?=\S)/g) ?? [])));
  const least = indents.reduce((most, { length }) => Math.min(most, length - 1), 80);
  const margin = new RegExp(`\\n[ \\t]{0,${least}}`, 'g');
  return children.map((child) => (isTag(child) ? child : child.replace(margin, '\n')));
}

function standsInLine(nodes: Node[], index: number): boolean {
  const isWord = (node: Node | undefined, line: (text: string) => string): boolean =>
    isTag(node) ? ALWAYS_INLINE.test(node.name) : /\S/.test(line(node ?? ''));
  return (
    isWord(nodes[index - 1], (before) => before.slice(before.lastIndexOf('\n') + 1)) ||
    isWord(nodes[index + 1], (after) => after.split('\n', 1)[0] ?? '')
  );
}

class Writer {
  isWhole = true;

  constructor(
    private readonly citations: Citations,
    private readonly findings: Findings,
    private readonly hasScript: boolean,
  ) {}

  /** Text stays as it is. A block gets a blank line on each side, unless it is code on lines of its own. */
  flow(nodes: Node[], parent?: Tag): string {
    const pieces: string[] = [];
    let due = 0;
    let breaks = Infinity;
    for (const [index, node] of nodes.entries()) {
      const isInline =
        !isTag(node) || ALWAYS_INLINE.test(node.name) || LINES.test(parent?.name ?? '') || standsInLine(nodes, index);
      const piece = isTag(node) ? this.tag(node, isInline) : this.text(node, !!parent);
      const isBlock = isTag(node) && (isInline ? piece.includes('\n') && node.name !== 'escape' : piece !== '');
      const isBlank = piece.trim() === '';
      if (!piece || (isBlank && due > 0)) continue;
      const around = !isBlock ? 0 : piece.startsWith('```') ? 1 : 2;
      const gap = Math.max(due - (/^\n*/.exec(piece)?.[0].length ?? 0), around) - breaks;
      // Straight after an exclamation mark, a link would be an image.
      const space = isTag(node) && piece.startsWith('[') && pieces.at(-1)?.endsWith('!') ? ' ' : '';
      pieces.push(gap > 0 ? '\n'.repeat(gap) : space, piece);
      const tail = piece.slice(piece.trimEnd().length).split('\n').length - 1;
      breaks = isBlank ? breaks + tail : tail;
      due = isBlock && isTag(nodes[index + 2]) && !/\S/.test(text(nodes[index + 1])) ? 2 : around;
    }
    return pieces.join('');
  }

  private text(source: string, isInTag: boolean): string {
    const plain = isInTag
      ? replaceOutsideCode(source, QUOTED, ([all, quoted = '']) => text(literalOf(quoted)) || all)
      : source;
    return this.hasScript ? replaceOutsideCode(plain, VARIABLE, () => this.unread('expression', GAP)) : plain;
  }

  private unread(name: string, standIn: string): string {
    this.findings.unread('component', name);
    this.isWhole = false;
    return standIn;
  }

  private tag(tag: Tag, isInline: boolean): string {
    const { name, attributes } = tag;
    if (/^[@#:]/.test(name)) return this.unread(name, name.startsWith('#') ? GAP : '');
    if (name === 'script') return this.unread(name, '');
    const inner = isRaw(tag) || name === 'style' ? '' : this.inside(tag);
    const own = ownMarkdown(tag, inner, isInline, this.citations);
    if (own !== undefined || isOrnament(tag)) return own ?? inner;
    if (name === 'WritingBlock')
      return headersOf(new Map([...attributes].map(([key, value]) => [key, text(value)]))) + inner;
    const words = [...attributeWords(tag), inner].filter(Boolean).join(isInline ? ' ' : '\n\n');
    if (isMoreThanText(tag, !words) || isRaw(tag) || /^(Link|Entity)$/.test(name)) return this.unread(name, words);
    if (name === 'title' && !isInline && words) return `## ${words}`;
    if (name === 'blockquote') return words.replace(/^/gm, '> ');
    const mark = words && Object.hasOwn(MARKS, name) ? MARKS[name] : '';
    return `${mark}${words}${mark}`;
  }

  private inside(tag: Tag): string {
    const children = dedent(tag.children);
    const parts = children.filter((child) => isTag(child) || child.trim());
    const isAll = (nodes: Node[], names: RegExp): nodes is Tag[] =>
      nodes.length > 0 && nodes.every((node) => isTag(node) && names.test(node.name));
    if (isAll(parts, /^(list-item|li)$/)) {
      const isNumbered = tag.name === 'ol' || /number|decimal/.test(text(tag.attributes.get('marker')));
      return parts.map((item, at) => indent(this.tag(item, false), isNumbered ? `${at + 1}. ` : '- ')).join('\n');
    }
    const rows = isAll(parts, /^(table-row|tr)$/)
      ? parts.map((row) => row.children.filter((cell) => isTag(cell) || cell.trim()))
      : [];
    if (rows.length > 0) return table(rows.map((cells) => cells.map((cell) => this.flow([cell], tag))));
    const written = this.flow(children, tag);
    return LINES.test(tag.name) && !written.includes('\n') ? written : written.trim();
  }
}

/** The server's plain rendering has run the scripts. Its lines that we lack go into the first gap. */
function withGapsFilled(markdown: string, fallback: string): string {
  const known = new Set(wordsIn(markdown));
  let rest = fallback
    .split('\n')
    .filter((line) => wordsIn(line.replace(/\ue200[^\ue201]*/g, '')).some((word) => !known.has(word)))
    .join('\n');
  return markdown.replace(new RegExp(GAP, 'g'), () => {
    const lines = rest;
    rest = '';
    return lines;
  });
}

/** `isWhole` is false if a component could not be read. */
export function withoutComponents(message: Message, citations: Citations, findings: Findings) {
  const source = textOf(message);
  const { model_dil_v2 } = metadataOf(message);
  const fallback = text(fields(model_dil_v2).fallbackMarkdown);
  const isLiteral = !model_dil_v2 || fallback.replaceAll('\\', '') === source.replaceAll('\\', '');
  const nodes = isLiteral ? [] : parseTags(source);
  if (!nodes.some(isTag)) return { markdown: source, isWhole: true };
  const writer = new Writer(
    citations,
    findings,
    nodes.some((node) => isTag(node) && node.name.startsWith('@')),
  );
  const markdown = writer.flow(nodes);
  return { markdown: writer.isWhole ? markdown : withGapsFilled(markdown, fallback), isWhole: writer.isWhole };
}
