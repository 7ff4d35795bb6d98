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

function partsOf({ label, text }: TextFile) {
  const heading = `### File: ${/\p{Cc}/u.test(label) ? JSON.stringify(label) : label}`;
  const body = text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  const lines = countLines(body);
  return { heading, body, lines, width: String(lines).length, fence: fenceFor(body) };
}

/** At most what a file adds to the bundle. */
export function bundledBytes(file: TextFile): number {
  const { heading, body, lines, width, fence } = partsOf(file);
  return Buffer.byteLength(heading) + Buffer.byteLength(body) + lines * (width + 3) + 2 * fence.length + 5;
}

/** One Markdown text: each file under its path, with numbered lines. */
export function bundleOf(files: TextFile[]): string {
  const sections = files.map((file) => {
    const { heading, body, width, fence } = partsOf(file);
    return file.text ? `${heading}\n${fence}\n${numberLines(body, width)}\n${fence}` : `${heading}\n(empty)`;
  });
  return sections.join('\n\n');
}
