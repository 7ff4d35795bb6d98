const CONTROL_PICTURES = 0x2400;

/** Makes visible what a terminal would obey: control characters and direction overrides. Lines and tabs stay. */
export function neutralise(text: string): string {
  return text.replace(/\r\n|[^\P{Cc}\n\t]|[\u202D\u202E]/gu, (found) => {
    if (found === '\r\n') return '\n';
    return found < ' ' ? String.fromCharCode(CONTROL_PICTURES + found.charCodeAt(0)) : escapeUnit(found);
  });
}

function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export const oneLine = (text: string): string => neutralise(text.replace(/\s+/g, ' ').trim());

const WIDE = /\p{Emoji_Presentation}|\uFE0F|[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF00-\uFF60]/u;

function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return [...text];
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

const columnsOf = (grapheme: string): number => (grapheme > '~' && WIDE.test(grapheme) ? 2 : 1);

export function widthOf(text: string): number {
  return graphemes(text).reduce((width, grapheme) => width + columnsOf(grapheme), 0);
}

export function truncate(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  let kept = '';
  let room = columns - 1;
  for (const grapheme of graphemes(text)) {
    room -= columnsOf(grapheme);
    if (room < 0) break;
    kept += grapheme;
  }
  return `${kept}…`;
}

export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A key as it is typed after a command. */
export const keyArgument = (key: string): string => `${key.startsWith('-') ? '-- ' : ''}${shellQuote(key)}`;
