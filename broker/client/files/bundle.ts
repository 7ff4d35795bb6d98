import { checkBundleSize } from './refusals.js';

export interface TextFile {
  label: string;
  text: string;
}

function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Longer than any run of backticks in the text, so that no file can close its own block. */
function fenceFor(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(longest + 1);
}

/** Numbers a block of lines at a time: millions of lines as separate strings would take gigabytes. */
function numberLines(body: string, width: number): string {
  const blocks: string[] = [];
  let number = 0;
  const numbered = (line: string): string => `${String(++number).padStart(width)} |${line && ' '}${line}`;
  for (let start = 0; start <= body.length; ) {
    const lineEnd = body.indexOf('\n', start + 65_536);
    const end = lineEnd === -1 ? body.length : lineEnd;
    blocks.push(body.slice(start, end).split('\n').map(numbered).join('\n'));
    start = end + 1;
  }
  return blocks.join('\n');
}

/** One Markdown text: each file under its path, with numbered lines. */
export function bundleOf(files: TextFile[]): string {
  let bytes = 0;
  const sections = files.map(({ label, text }) => {
    const heading = `### File: ${/\p{Cc}/u.test(label) ? JSON.stringify(label) : label}`;
    if (!text) return `${heading}\n(empty)`;
    const body = text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
    const lines = countLines(body);
    const width = String(lines).length;
    const fence = fenceFor(body);
    bytes += Buffer.byteLength(heading) + Buffer.byteLength(body) + lines * (width + 3) + 2 * fence.length + 5;
    checkBundleSize(bytes);
    return `${heading}\n${fence}\n${numberLines(body, width)}\n${fence}`;
  });
  return sections.join('\n\n');
}
