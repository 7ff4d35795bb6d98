// The index holds runs of one to three characters, so it finds parts of words, and text that has no spaces.

/** Pieces of a long text overlap by this much, so that no word of a query falls between two. */
export const MAX_QUERY_LENGTH = 1000;

const BETWEEN_WORDS = /[\s\p{Cc}\p{Cs}]+/u;
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const TO_FULL_WIDTH = 0xfee0;

/** Lower case and then upper makes one of ß, ẞ and ss, and of σ and ς. A Turkish İ leaves a dot behind. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().toUpperCase().replaceAll('I\u0307', 'I');
}

export function wordsOf(text: string): string[] {
  return [...new Set(fold(text).split(BETWEEN_WORDS))].filter(Boolean);
}

/** In its full-width form, which folded text never has, punctuation is neither a separator nor syntax to SQLite. */
function charactersOf(word: string): string[] {
  return [...word.replace(ASCII_PUNCTUATION, (mark) => String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH))];
}

/** Each word's runs of three in order, and then every shorter run once. */
export function gramsOf(text: string): string {
  let runs = '';
  const short = new Set<string>();
  for (const word of wordsOf(text)) {
    let single = '';
    let pair = '';
    for (const character of charactersOf(word)) {
      if (pair) runs += `${pair}${character} `;
      pair = single && single + character;
      single = character;
      short.add(single).add(pair);
    }
    // The last pair keeps a phrase from running on into the next word.
    runs += `${pair} `;
  }
  return runs + [...short].join(' ');
}

/** The FTS5 phrase that matches just the texts which hold the word. */
export function phraseOf(word: string): string {
  const characters = charactersOf(word);
  const starts = characters.slice(0, Math.max(1, characters.length - 2));
  return `"${starts.map((_, at) => characters.slice(at, at + 3).join('')).join(' ')}"`;
}
