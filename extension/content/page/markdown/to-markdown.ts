import TurndownService from 'turndown';
import { all } from '../dom/find.js';
import { escapeText } from './escape.js';
import type { Findings } from './findings.js';
import { simplify } from './simplify.js';

const ALIGNMENTS: Record<string, string> = { left: ':---', center: ':---:', right: '---:' };
/** Markers and rules that `prepare` worked out in one pass, which keeps long lists and tables linear. */
const noteOn = (node: HTMLElement): string => node.getAttribute('title') ?? '';

function createService(): TurndownService {
  const service = new TurndownService({ headingStyle: 'atx', hr: '---', emDelimiter: '*' });
  // `prepare` escapes, because only it knows where a line starts.
  service.escape = (text) => text;
  const rule = (filter: TurndownService.Filter, replacement: TurndownService.ReplacementFunction): void => {
    service.addRule(String(filter), { filter, replacement });
  };
  rule('var', (_, node) => noteOn(node));
  rule('pre', (_, node) => `\n\n${noteOn(node)}\n\n`);
  rule('wbr', () => '\n');
  rule(['del', 's'], (content) => `~~${content}~~`);
  rule(['sub', 'sup'], (content, { localName }) => `<${localName}>${content}</${localName}>`);
  rule('li', (content, node) => {
    const marker = noteOn(node);
    return `${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
  });
  rule(['th', 'td'], (content) => ` ${content.trim().replaceAll('|', '\\|').replace(/ *\n+/g, '<br>')} |`);
  rule('tr', (content, node) => `|${content}\n${noteOn(node)}`);
  rule('table', (content) => `\n\n${content}\n\n`);
  return service;
}

/** Joins `text` with the pieces that follow it, such as streamed words. `normalize` would take quadratic time. */
function joinRun(text: Text): string {
  const pieces = [text.data];
  for (let next = text.nextSibling; next instanceof Text; next = text.nextSibling) {
    pieces.push(next.data);
    next.remove();
  }
  return pieces.join('');
}

function prepareText(text: Text): void {
  const before = text.previousSibling;
  const startsLine = before ? before.nodeName === 'BR' : /^(P|LI|DIV)$/.test(text.parentNode?.nodeName ?? '');
  // A bare newline is the author's own; one with spaces around it is only the markup's indentation.
  const lines = joinRun(text).split(/(?<=\S)\n(?=\S)/);
  lines.forEach((line, index) => {
    const escaped = escapeText(line, startsLine || index > 0);
    if (index < lines.length - 1) text.before(escaped, text.ownerDocument.createElement('wbr'));
    else text.data = escaped;
  });
}

function prepare(root: Element): void {
  const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) prepareText(walker.currentNode as Text);

  const nextNumbers = new Map<Element, number>();
  for (const item of all(root, 'li')) {
    const list = item.parentElement?.closest('ul,ol');
    const number = list?.localName === 'ol' ? (nextNumbers.get(list) ?? Number(list.getAttribute('start'))) : undefined;
    if (list && number !== undefined) nextNumbers.set(list, number + 1);
    item.title = number === undefined ? '- ' : `${number}. `;
    // The page wraps every item in a paragraph, also in a tight list.
    const [paragraph, second] = all(item, ':scope > p');
    if (paragraph && !second && paragraph === item.firstElementChild) paragraph.replaceWith(...paragraph.childNodes);
  }
  for (const table of all(root, 'table')) {
    // GFM needs a header, so the first row is one even where the page has no `thead`.
    const header = table.querySelector('tr');
    const rules = all(header ?? undefined, 'th,td').map(
      (cell) => ALIGNMENTS[cell.getAttribute('align') ?? ''] ?? '---',
    );
    if (header) header.title = `| ${rules.join(' | ')} |\n`;
  }
}

let service: TurndownService | undefined;

export function toMarkdown(blocks: Element[], findings: Findings): string {
  const root = simplify(blocks, findings);
  prepare(root);
  service ??= createService();
  return service.turndown(root as HTMLElement);
}
