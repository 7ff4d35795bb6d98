// The Markdown of what a widget carries, wherever it comes: in a marker, a reference or a tag's attributes.

import { type Fields, fields, isFields, records, text } from '../../../json.js';
import { link, plainLabel } from '../findings.js';
import { headersOf } from './blocks.js';
import { fenced } from './code.js';

/** A number or a string, as text. */
export const shownOf = (value: unknown): string => (typeof value === 'number' ? `${value}` : text(value));

export const formula = (tex: string, isInline: boolean): string =>
  isInline ? `\\(${tex.trim()}\\)` : `\\[\n${tex.trim()}\n\\]`;

/** The first row is the header. */
export function table(rows: string[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.trim().replaceAll('|', '\\|').replace(/\n+/g, '<br>')).join(' | ')} |`;
  const [header = [], ...rest] = rows;
  const columns = Array.from({ length: width }, (_, index) => header[index] ?? '');
  return [columns, columns.map(() => '---'), ...rest].map(line).join('\n');
}

const MAX_COLUMNS = 100;

/** A chart's data, under its title. Nothing, unless every value is a number or a text. */
export function chartTable(chart: Fields): string {
  const rows = records(chart.data);
  const keys = [...new Set([text(chart.xKey), ...rows.flatMap(Object.keys)])].filter(Boolean);
  const isFlat = rows.every((row) => !Object.values(row).some(isFields));
  if (rows.length === 0 || !isFlat || keys.length > MAX_COLUMNS) return '';
  const labels = new Map(records(chart.series).map((one) => [one.dataKey ?? one.key, text(one.label ?? one.name)]));
  const { title, description, footer } = { ...chart, ...fields(chart.meta) };
  const cells = [keys.map((key) => labels.get(key) || key), ...rows.map((row) => keys.map((key) => shownOf(row[key])))];
  return [text(title), text(description), table(cells), text(footer)].filter(Boolean).join('\n\n');
}

function placeLine({ name, title, label, address, description, url }: Fields): string {
  const called = text(name ?? title ?? label);
  return (
    called &&
    `- ${[link({ title: called, url }) || plainLabel(called), text(address), text(description)].filter(Boolean).join(', ')}`
  );
}

/** Nothing for a widget that has no form as text. `kind` is the site's name for it. */
export function widgetMarkdown(kind: string, data: Fields): string {
  const content = text(data.content);
  if (content && /math|formula/i.test(kind)) return formula(content, /inline/i.test(kind));
  if (content && /code/i.test(kind)) return fenced(content, text(data.language));
  if (content && /writing|text|markdown/i.test(kind)) {
    const headers = Object.entries({ ...fields(data.metadata), ...data }).map(
      ([name, value]) => [name, text(value)] as const,
    );
    return headersOf(new Map(headers)) + content;
  }
  const places = records(data.points).map(placeLine);
  if (places.length > 0 && places.every(Boolean)) return places.join('\n');
  return chartTable(isFields(data.content) ? data.content : data);
}
