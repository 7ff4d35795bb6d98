const FENCED = /^[ \t>*+\d.-]*(`{3,}|~{3,})(?!~)[^`\n]*\n[\s\S]*?(?:^[ \t>]*\1[`~]*[ \t\r]*$|(?![\s\S]))/;
const SPAN_OR_ESCAPE = /(?<!`)(?<ticks>`+)(?!`)(?:.|\n(?!\n))*?(?<!`)\k<ticks>(?!`)|\\./;
const CODE = new RegExp(`${FENCED.source}|${SPAN_OR_ESCAPE.source}`, 'gm');

/** The Markdown with its code and escapes blanked out. Every other character keeps its place. */
export const withoutCode = (source: string): string => source.replace(CODE, (code) => '\0'.repeat(code.length));

/** Rewrites the matches that start outside code. */
export function replaceOutsideCode(
  source: string,
  pattern: RegExp,
  write: (match: RegExpMatchArray) => string,
): string {
  let prose: string | undefined;
  let written = '';
  let end = 0;
  for (const match of source.matchAll(pattern)) {
    prose ??= withoutCode(source);
    if (prose[match.index] === '\0') continue;
    written += source.slice(end, match.index) + write(match);
    end = match.index + match[0].length;
  }
  return written + source.slice(end);
}

/** A code block whose fence is longer than any in the code. */
export function fenced(code: string, language: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language.replace(/[^\w+#.-]/g, '')}\n${code.replace(/\n$/, '')}\n${fence}`;
}
