import { fields, list, records, text } from '../../json.js';
import { type Message, metadataOf, textOf } from './message.js';
import { RESEARCH_NAME } from './research.js';

/** Shell writes a tool's pill or an app's mention into the text as a link. */
const PILL = /\[[^[\]\n]*\]\((?:chatgpt-system-hint|app|plugin):\/\/[^\s()]*\)/g;

/** Classic writes it as plain words, and says where they are. */
function pillsOf(prompt: Message, source: string): [number, number][] {
  const symbols = records(fields(metadataOf(prompt).serialization_metadata).custom_symbol_offsets);
  const placed = symbols.flatMap(({ startIndex, endIndex, start_index, end_index }): [number, number][] => {
    const [start, end] = [startIndex ?? start_index, endIndex ?? end_index];
    return typeof start === 'number' && typeof end === 'number' && source[start] === '@' && end > start
      ? [[start, end]]
      : [];
  });
  const linked = [...source.matchAll(PILL)].map(({ 0: pill, index }): [number, number] => [index, index + pill.length]);
  return [...placed, ...linked].sort(([one], [other]) => one - other);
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

export function asksForResearch(prompt: Message): boolean {
  const names = [...list(metadataOf(prompt).system_hints), ...(textOf(prompt).match(PILL) ?? [])];
  return names.some((name) => RESEARCH_NAME.test(text(name)));
}
