// A reference that no marker in the text stands for. It is judged by what it carries.

import { type Fields, fields, text } from '../../../json.js';
import { finderIn } from '../../../text-finder.js';
import type { Findings } from '../findings.js';
import { widgetMarkdown } from './widgets.js';

/** The site's name for what a reference holds. */
export const kindOf = ({ category, data, type }: Fields): string => text(category ?? fields(data).widget_type ?? type);

export const contentOfReference = (entry: Fields): string => widgetMarkdown(kindOf(entry), fields(entry.data));

/** Adds the content of these references to the end, unless the text has it already. */
export function withReferences(markdown: string, entries: Fields[], findings: Findings): string {
  const isWidget = ({ data, type }: Fields): boolean => data !== undefined || /widget|^dil$/.test(text(type));
  const widgets = entries.filter(isWidget);
  if (widgets.length === 0) return markdown;
  const has = finderIn(markdown);
  const added = widgets.flatMap((entry) => {
    const [content, own] = [contentOfReference(entry), text(fields(entry.data).content)];
    const isBare = Object.keys(fields(entry.data)).length === 0 || /code|writing/.test(kindOf(entry));
    const said = own || content || (isBare ? text(entry.matched_text) : '');
    if (said.trim() && has(said)) return [];
    // Code belongs at its place in the text.
    if (!content || /code/.test(kindOf(entry))) findings.unread('reference', kindOf(entry));
    return content || [];
  });
  return [markdown, ...added].filter(Boolean).join('\n\n');
}
