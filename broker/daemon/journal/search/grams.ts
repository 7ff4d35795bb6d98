// The index holds runs of one to three characters, so it finds parts of words, and text that has no spaces.

/** Pieces of a long text overlap by this much, so that no word of a query falls between two. */
export const MAX_QUERY_LENGTH = 1000;

const BETWEEN_WORDS = /[\s\p{Cc}\p{Cs}]+/u;
const SPACE = 0x20;
const TO_FULL_WIDTH = 0xfee0;
const TO_PRIVATE_USE = 0x1000;

/** Lower case and then upper makes one of ß, ẞ and ss, and of σ and ς. A Turkish İ leaves a dot behind. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().toUpperCase().replaceAll('I\u0307', 'I');
}

export function wordsOf(text: string): string[] {
  return [...new Set(fold(text).split(BETWEEN_WORDS))].filter(Boolean);
}

/**
 * A code unit as one character that SQLite takes for a letter. Punctuation goes in its full-width form, which folded
 * text never has, and half a surrogate pair as a character for private use.
 */
function letterAt(word: string, at: number): number {
  const unit = word.charCodeAt(at);
  if (unit >= 0x80) return unit >= 0xd800 && unit < 0xe000 ? unit + TO_PRIVATE_USE : unit;
  return (unit >= 0x30 && unit <= 0x39) || (unit >= 0x41 && unit <= 0x5a) ? unit : unit + TO_FULL_WIDTH;
}

/** Each word's runs of three in order, and every shorter run once. Numbers are several times as quick as strings. */
export function gramsOf(text: string): string {
  const units: number[] = [];
  const singles = new Set<number>();
  const pairs = new Set<number>();
  for (const word of wordsOf(text)) {
    let first = 0;
    let second = 0;
    for (let at = 0; at < word.length; at++) {
      const third = letterAt(word, at);
      if (first) units.push(first, second, third, SPACE);
      if (second) pairs.add((second << 16) | third);
      singles.add(third);
      first = second;
      second = third;
    }
    // A shorter run keeps a phrase from going on into the next word.
    units.push(second, SPACE);
  }
  for (const single of singles) units.push(single, SPACE);
  for (const pair of pairs) units.push(pair >>> 16, pair & 0xffff, SPACE);
  return Buffer.from(new Uint16Array(units).buffer).toString('utf16le');
}

/** The FTS5 phrase that matches just the texts which hold the word. */
export function phraseOf(word: string): string {
  const letters = Array.from({ length: word.length }, (_, at) => String.fromCharCode(letterAt(word, at)));
  const starts = letters.slice(0, Math.max(1, letters.length - 2));
  return `"${starts.map((_, at) => letters.slice(at, at + 3).join('')).join(' ')}"`;
}
