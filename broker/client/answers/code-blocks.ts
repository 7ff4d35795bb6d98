// Finds fenced code in one pass over the lines. A Markdown parser would end a block at the first fence inside it,
// which ChatGPT often writes with as many backticks as the outer one.

export interface CodeBlock {
  /** In lower case, and empty if the fence names none. */
  language: string;
  text: string;
  /** The fences can be paired in another way too, so this may be only a part of a block. */
  isDoubtful: boolean;
}

interface Fenced {
  language: string;
  /** The opening fence, and what stands before each line in a list or a quote. */
  fence: string;
  margin: string;
  lines: string[];
  /** The line after the closing fence. */
  next?: string;
}

const FENCE = /^(?:(`{3,})([^`]*)|(~{3,})([^~].*)?)$/;
const MARGIN = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*/;
const MARKDOWN = ['md', 'markdown', 'mdx'];
const MULTILINE_QUOTES = ['"""', "'''", '`'];

function fenceIn(line: string): { fence: string; info: string } | undefined {
  const [, ticks, afterTicks, tildes, afterTildes] = FENCE.exec(line) ?? [];
  const fence = ticks ?? tildes;
  return fence === undefined ? undefined : { fence, info: (afterTicks ?? afterTildes ?? '').trim() };
}

function openedBy(line: string): Fenced | undefined {
  const margin = MARGIN.exec(line)?.[0] ?? '';
  const { fence, info = '' } = fenceIn(line.slice(margin.length)) ?? {};
  if (!fence) return undefined;
  return { language: info.replace(/\s.*/, '').toLowerCase(), fence, margin: margin.replace(/[^\t>]/g, ' '), lines: [] };
}

function withoutMargin(line: string, margin: string): string {
  let width = 0;
  while (width < margin.length && line[width] === margin[width]) width++;
  return line.slice(width);
}

/** Inside a block, a fence that names a language or is longer opens an inner block. An indented one is only text. */
function pairFences(lines: string[]): { blocks: Fenced[]; isUnclosed: boolean } {
  const blocks: Fenced[] = [];
  const open: string[] = [];
  for (const [index, whole] of lines.entries()) {
    const [block, innermost] = [blocks.at(-1), open.at(-1)];
    if (!block || !innermost) {
      const opened = openedBy(whole);
      if (opened) blocks.push(opened);
      if (opened) open.push(opened.fence);
      continue;
    }
    const line = withoutMargin(whole, block.margin);
    const { fence = '', info } = fenceIn(line) ?? {};
    if (fence === innermost && !info) open.pop();
    else if (fence.startsWith(innermost)) open.push(fence);
    if (open.length > 0) block.lines.push(line);
    else block.next = withoutMargin(lines[index + 1] ?? '', block.margin);
  }
  return { blocks, isUnclosed: open.length > 0 };
}

/** Its closing fence may really open an inner block with no language, which the next block's opening fence closes. */
function mayRunOn({ language, fence, lines, next }: Fenced, following?: Fenced): boolean {
  if (!following || following.language || following.fence !== fence) return false;
  const text = lines.join('\n');
  const endsInString = MULTILINE_QUOTES.some((quote) => text.split(quote).length % 2 === 0);
  return MARKDOWN.includes(language) || endsInString || Boolean(next?.trim());
}

export function codeBlocksIn(markdown: string): CodeBlock[] {
  const { blocks, isUnclosed } = pairFences(markdown.split(/\r?\n/));
  let mayBeInside = false;
  return blocks.map((block, index) => {
    const { language, lines } = block;
    mayBeInside &&= !language;
    mayBeInside ||= mayRunOn(block, blocks[index + 1]);
    // A fence without a partner may be any of them, so then no block is sure.
    return { language, text: lines.join('\n'), isDoubtful: isUnclosed || mayBeInside };
  });
}
