import { APP_LINK } from '../../../shared/same-text.js';
import { fields, list, records, text } from '../../json.js';
import { contentOf, type Message, metadataOf, textOf } from './message.js';
import { RESEARCH_NAME } from './research.js';

/** A tool and an app. */
const MAX_PILLS = 2;

/**
 * Shell writes a pill into the text as a link: at the start or, with a space after it, at the end. Any other such link
 * was typed. So was an app's link at the start of a message that names no tool or app.
 */
function linkedPillsOf(prompt: Message, source: string): [number, number][] {
  const mayLead = list(metadataOf(prompt).system_hints).length > 0 || /^\[[^\]]*\]\(chatgpt-system-hint:/.test(source);
  const isBlank = (side: string): boolean => side.replace(APP_LINK, '').trim() === '';
  const links = [...source.matchAll(APP_LINK)].map(({ 0: link, index }): [number, number] => [
    index,
    index + link.length,
  ]);
  const [leading, trailing] = [links.slice(0, MAX_PILLS), links.slice(-MAX_PILLS)];
  return [
    ...leading.filter(([start]) => mayLead && isBlank(source.slice(0, start))),
    ...trailing.filter(([, end]) => /[ \u00a0]/.test(source[end] ?? '') && isBlank(source.slice(end))),
  ];
}

/** Classic writes a pill as plain words, and says where they are. */
function pillsOf(prompt: Message, source: string): [number, number][] {
  const symbols = records(fields(metadataOf(prompt).serialization_metadata).custom_symbol_offsets);
  const placed = symbols.flatMap(({ startIndex, endIndex, start_index, end_index }): [number, number][] => {
    const [start, end] = [startIndex ?? start_index, endIndex ?? end_index];
    return typeof start === 'number' && typeof end === 'number' && source[start] === '@' && end > start
      ? [[start, end]]
      : [];
  });
  return [...placed, ...linkedPillsOf(prompt, source)].sort(([one], [other]) => one - other);
}

/** What was typed: the text without the pills, each of which brings a space of its own. */
export function typedTextOf(prompt: Message): string {
  const source = textOf(prompt);
  let typed = '';
  let from = 0;
  for (const [start, end] of pillsOf(prompt, source)) {
    typed += source.slice(from, start);
    from = Math.max(from, source[end - 1] !== ' ' && /[ \u00a0]/.test(source[end] ?? '') ? end + 1 : end);
  }
  return from > 0 && from >= source.length ? typed.trimEnd() : typed + source.slice(from);
}

/** By name. An image that was pasted may have only its pointer. */
export function uploadsOf(prompt: Message): string[] {
  const attachments = records(metadataOf(prompt).attachments);
  const pointers = records(contentOf(prompt).parts)
    .filter((part) => part.content_type === 'image_asset_pointer')
    .map((part) => text(text(part.asset_pointer).split('?')[0]))
    .filter((pointer) => !attachments.some(({ id }) => text(id) && pointer.endsWith(text(id))));
  return [...attachments.map(({ name, id }) => text(name) || text(id)), ...pointers].filter(Boolean);
}

export function asksForResearch(prompt: Message): boolean {
  const names = [...list(metadataOf(prompt).system_hints), ...(textOf(prompt).match(APP_LINK) ?? [])];
  return names.some((name) => RESEARCH_NAME.test(text(name)));
}
