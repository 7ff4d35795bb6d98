import { type Fields, fields, list, parseJson, records, text } from '../../json.js';
import { type Message, metadataOf } from './message.js';

export const MARKER_SIGN = /[\ue200-\ue204\ue206]/;
const MARKER_OR_LEFTOVER = /\ue200([^\ue200\ue201]*)\ue201|\ue200\w+\ue202\S*|[\ue200-\ue204\ue206]/g;

function link({ title, url }: Fields): string {
  const label = (text(title) || text(url)).replace(/[\\[\]<`]/g, '\\$&').replace(/\s+/g, ' ');
  const address = text(url).replace(/[ ()<>\\\n]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return /^https?:/i.test(address) ? `[${label}](${address})` : '';
}

const links = (sources: Fields[]): string => [...new Set(sources.map(link))].filter(Boolean).join(' ');

function refName(ref: unknown): string {
  const { turn_index, ref_type, ref_index } = fields(ref);
  return text(ref) || `turn${Number(turn_index)}${text(ref_type)}${Number(ref_index)}`;
}

/**
 * Makes the function that turns markers into Markdown. Search results may sit on any message of the reply.
 * `dropped` collects the markers that stood for content, not for a source, and have no text.
 */
export function citationWriter(reply: Message[], dropped: string[]): (source: string, message: Message) => string {
  const results = new Map<string, Fields>();
  for (const message of reply)
    for (const group of records(metadataOf(message).search_result_groups))
      for (const entry of records(group.entries)) results.set(refName(entry.ref_id), entry);

  return (source, message) => {
    const { content_references, late_references } = metadataOf(message);
    const entries = new Map(
      [...records(content_references), ...records(late_references)].map((entry) => [entry.matched_text, entry]),
    );
    return source.replace(MARKER_OR_LEFTOVER, (marker, inside: string | undefined, at: number) => {
      const [kind, ...values] = text(inside).split('\ue202');
      const entry = fields(entries.get(marker));
      const written =
        links(records(entry.items)) ||
        text(entry.alt) ||
        (kind === 'entity' && text(list(parseJson(text(values[0])))[1])) ||
        (kind === 'url' && (link({ title: values[0], url: values[1] }) || text(values[0]))) ||
        (kind === 'cite' ? links(values.map((ref) => fields(results.get(ref)))) : '');
      if (!written && kind && !kind.endsWith('cite') && entry.type !== 'hidden') dropped.push(marker);
      // Straight after an exclamation mark, a link would be an image.
      return written[0] === '[' && source[at - 1] === '!' ? ` ${written}` : written;
    });
  };
}
