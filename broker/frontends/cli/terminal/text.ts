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

const isPlain = (text: string): boolean => /^[ -~]*$/.test(text);

export function widthOf(text: string): number {
  // The library takes longer to load than most commands take to run.
  return isPlain(text) ? text.length : (require('string-width') as typeof import('string-width')).default(text);
}

export function truncate(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  let kept = '';
  let room = columns - 1;
  for (const grapheme of isPlain(text) ? text : Array.from(new Intl.Segmenter().segment(text), (one) => one.segment)) {
    room -= widthOf(grapheme);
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
