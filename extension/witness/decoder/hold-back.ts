import { MARKER_SIGN } from './citations.js';

/**
 * Makes a filter for one growing text. It passes text on up to the first citation marker or, where components are
 * possible, the first tag outside code: their final form is known only at the end. Each character is looked at once.
 */
export function holdBack(): (added: string, mayHaveTags: boolean) => string {
  let isHolding = false;
  let undecided = '';
  let lineStart = '';
  let inFence = false;
  let inSpan = false;

  return (added, mayHaveTags) => {
    if (isHolding) return '';
    const piece = undecided + added;
    const marker = piece.search(MARKER_SIGN);
    let end = marker < 0 ? piece.length : marker;
    isHolding = marker >= 0;
    for (let at = 0; mayHaveTags && at < end; at++) {
      const sign = piece[at];
      if (sign === '\n') {
        inFence = inFence !== /^\s*(```|~~~)/.test(lineStart);
        inSpan = false;
        lineStart = '';
      } else if (lineStart.length < 12) lineStart += sign;
      if (sign === '`') inSpan = !inSpan;
      if ((sign === '<' || sign === '{') && !inFence && !inSpan) {
        const isTag = /<[a-z/]|\{[@#]/i.test(piece.slice(at, at + 2));
        if (isTag || at === piece.length - 1) end = at;
        isHolding ||= isTag;
      }
    }
    undecided = piece.slice(end);
    return piece.slice(0, end);
  };
}
