import { type Styled, styled, type Text } from './screen.js';
import { oneLine, truncate, widthOf } from './text.js';

export type Cell = string | Styled;

const GAP = 2;
const NARROWEST_LAST_COLUMN = 12;

/** Aligned columns. Only the last is cut to fit, so that keys and ids can always be copied. */
export function table(rows: Cell[][], { headings = [] as string[], columns = Number.POSITIVE_INFINITY } = {}): Text {
  const all = headings.length > 0 ? [headings.map((heading) => styled('dim', heading)), ...rows] : rows;
  const cells = all.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? { text: oneLine(cell) } : styled(cell.style, oneLine(cell.text)))),
  );
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, { text }] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, widthOf(text));
  }
  const room = Math.max(
    NARROWEST_LAST_COLUMN,
    widths.slice(0, -1).reduce((left, width) => left - width - GAP, columns),
  );
  return cells.map((row) => {
    const last = row.findLastIndex(({ text }) => text !== '');
    const padded = row.slice(0, last + 1).map((cell, index) => {
      if (index === widths.length - 1) return { ...cell, text: truncate(cell.text, room) };
      return [cell, index === last ? '' : ' '.repeat((widths[index] ?? 0) - widthOf(cell.text) + GAP)];
    });
    return [padded, '\n'];
  });
}
