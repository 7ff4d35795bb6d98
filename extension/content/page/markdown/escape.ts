const hasPair = (text: string, sign: RegExp): boolean => (text.match(sign)?.length ?? 0) > 1;

const STAR = /(?<=\S)\*|\*(?=\S)/g;
const EDGE_UNDERSCORE = /(?<![\p{L}\p{N}_])_+(?=\S)|(?<=[^\s_])_+(?![\p{L}\p{N}_])/gu;
const escapeEach = (signs: string): string => signs.replace(/./g, '\\$&');

/** Escapes only what Markdown would otherwise read as markup, so `snake_case`, `2 * 3` and `a[0]` stay as they are. */
export function escapeText(text: string, startsLine: boolean): string {
  let escaped = text.replace(/\\(?=[!-/:-@[-`{-~])/g, '\\\\').replace(/\](?=\()/g, '\\]');
  for (const sign of [STAR, EDGE_UNDERSCORE, /`/g, /~~/g])
    if (hasPair(text, sign)) escaped = escaped.replace(sign, escapeEach);
  if (!startsLine) return escaped;
  return escaped.replace(/^(\s*)(#{1,6} |[-+*] |>|-{3,}$|=+$)/, '$1\\$2').replace(/^(\s*\d{1,9})([.)] )/, '$1\\$2');
}
