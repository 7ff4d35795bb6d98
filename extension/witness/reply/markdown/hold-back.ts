import { MARKER_SIGN } from '../message.js';

/** How far to look for the end of something that may be one of the site's marks. */
const MAX_UNDECIDED = 48;
/** For each sign that can start a mark: the mark's start, and what may yet become that. */
const MARKS: Record<string, [RegExp, RegExp]> = {
  '<': [/^<[a-z/]/i, /^<$/],
  '{': [/^\{[@#]/, /^\{$/],
  ':': [/^:{3,}(writing|[a-z][\w-]*\{)/i, /^(:+|:{3,}[\w-]+)$/],
  '【': [/^【[\w:]+†/, /^【[\w:]*$/],
};

/**
 * Makes a filter for one growing text. It passes text on up to the first marker, or the first of the site's other
 * marks outside code: their final form is known only at the end. The work for each character is bounded.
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
    for (let at = 0; at < end; at++) {
      const sign = piece.charAt(at);
      const mayStart = sign === '【' || (sign === ':' ? !lineStart.trim() : mayHaveTags);
      const mark = mayStart && !inFence && !inSpan ? MARKS[sign] : undefined;
      if (mark) {
        const ahead = piece.slice(at, at + MAX_UNDECIDED);
        const isMark = mark[0].test(ahead);
        isHolding ||= isMark;
        if (isMark || (ahead.length < MAX_UNDECIDED && mark[1].test(ahead))) {
          end = at;
          break;
        }
      }
      if (sign === '\n') {
        inFence = inFence !== /^\s*(```|~~~)/.test(lineStart);
        inSpan = false;
        lineStart = '';
      } else if (lineStart.length < 12) lineStart += sign;
      if (sign === '`') inSpan = !inSpan;
    }
    undecided = piece.slice(end);
    return piece.slice(0, end);
  };
}
