import { TabtetherError } from '../../../shared/errors.js';
import { nameOf, textOf } from './columns.js';
import { plainName } from './table.js';

/** Braces around anything but a name are text, so a template may hold JSON or code. `{{name}}` gives `{name}`. */
const PLACE = /\{(\{[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ -]*\})\}|\{([\p{L}\p{N}_][\p{L}\p{M}\p{N}_ -]*)\}/gu;

/** The plain names of the columns that a template uses. */
export function placesIn(template: string): string[] {
  return [...new Set([...template.matchAll(PLACE)].flatMap(([, , name]) => (name ? plainName(name) : [])))];
}

export function fill(template: string, cells: Map<string, unknown>): string {
  let hasText = false;
  const prompt = template.replace(PLACE, (_place, literal: string | undefined, name: string) => {
    if (literal) return literal;
    if (!cells.has(plainName(name))) throw new TabtetherError('batch_invalid', `It has no ${name} for the template.`);
    hasText ||= nameOf(cells.get(plainName(name))) !== '';
    return textOf(cells.get(plainName(name)));
  });
  if (!hasText) throw new TabtetherError('batch_invalid', 'Every cell that the template uses is empty.');
  return prompt;
}
