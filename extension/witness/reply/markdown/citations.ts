import { type Fields, fields, list, parseJson, records, text } from '../../../json.js';
import { type Findings, link, plainLabel } from '../findings.js';
import { MARKERS, REFERENCES } from '../kinds.js';
import { type Message, metadataOf, textOf } from '../message.js';
import { replaceOutsideCode } from './code.js';

const MARKER_OR_LEFTOVER = /\ue200([^\ue200\ue201]*)\ue201|\ue200(\w+)\ue202\S*|[\ue200-\ue204\ue206]/g;
/** The older form, as in `【8†source】`. */
const DAGGER = /【[\w:]{1,40}†[^【】\n]{0,200}】/g;
const WEB_LINK = /\[([^[\]\n]*)\]\((https?:(?:[^\s()]|\([^\s()]*\))+)\)/g;
const EMPTY_LINK = /!?\[((?:\\.|[^[\]\\\n]|\[[^[\]\n]*\])*)\]\(\s*\)/g;

function refName(ref: unknown): string {
  const { turn_index, ref_type, ref_index } = fields(ref);
  const digits = (index: unknown): string => (typeof index === 'number' ? `${index}` : text(index));
  return text(ref) || `turn${digits(turn_index)}${text(ref_type)}${digits(ref_index)}`;
}

const referencesOf = (message: Message): Fields[] =>
  [metadataOf(message).content_references, metadataOf(message).late_references].flatMap(records);

function sourcesOf(entry: Fields): Fields[] {
  const items = records(entry.items).length > 0 ? records(entry.items) : records(entry.fallback_items);
  const own = /^webpage/.test(text(entry.type)) ? [entry] : [];
  return [...own, ...items].flatMap((item) => [item, ...records(item.supporting_websites)]);
}

/** Pictures that were found on the web. */
function picturesOf(entry: Fields): string {
  const pictures = records(entry.images).map((image) => fields(image.image_result ?? image));
  const written = pictures.map(({ title, url, content_url }) =>
    link({ url: content_url }) ? `!${link({ title, url: content_url })}` : link({ title, url }),
  );
  return written.filter(Boolean).join('\n');
}

/** What a marker says by itself, where no reference explains it. */
function ownTextOf(kind: string, [first = '', second]: string[]): string {
  if (kind === 'url') return link({ title: first, url: second }) || first;
  const value = parseJson(first);
  if (/^(entity|product|product_entity)$/.test(kind)) return text(list(value)[1]);
  const names = kind === 'products' ? list(fields(value).selections).map((one) => text(list(one)[1])) : [];
  return names.map((name) => `- ${name}`).join('\n');
}

/** The sources of a message's dagger marks, by mark. The site may count positions in code points. */
function daggersOf(message: Message): Map<unknown, Fields> {
  const citations = records(metadataOf(message).citations);
  const source = textOf(message);
  const marks = citations.length > 0 ? [...source.matchAll(DAGGER)] : [];
  const [byUnit, byPoint] = [new Map<unknown, string>(), new Map<unknown, string>()];
  let [unit, point] = [0, 0];
  for (const { 0: mark, index } of marks) {
    point += [...source.slice(unit, index)].length;
    unit = index;
    byUnit.set(unit, mark);
    byPoint.set(point, mark);
  }
  const byStart = citations.every(({ start_ix }) => byUnit.has(start_ix)) ? byUnit : byPoint;
  const inOrder = marks.length === citations.length ? marks : [];
  return new Map(citations.map((one, at) => [byStart.get(one.start_ix) ?? inOrder[at]?.[0], fields(one.metadata)]));
}

/** Turns one reply's markers into Markdown. Search results may sit on any of its messages. */
export class Citations {
  readonly #findings: Findings;
  readonly #results = new Map<string, Fields>();

  constructor(reply: Message[], findings: Findings) {
    this.#findings = findings;
    for (const message of reply) {
      for (const group of records(metadataOf(message).search_result_groups))
        for (const entry of records(group.entries)) this.#results.set(refName(entry.ref_id), entry);
      for (const source of referencesOf(message).flatMap(sourcesOf))
        for (const ref of list(source.refs).map(refName)) if (!this.#results.has(ref)) this.#results.set(ref, source);
    }
  }

  knows(ref: string): boolean {
    return link(fields(this.#results.get(ref))) !== '';
  }

  linksTo(refs: string[]): string {
    return this.#findings.cite(refs.map((ref) => fields(this.#results.get(ref))));
  }

  write(source: string, message: Message): string {
    const references = referencesOf(message);
    const entries = new Map(references.map((entry) => [entry.matched_text, entry]));
    const daggers = daggersOf(message);
    const plain = replaceOutsideCode(source, DAGGER, ({ 0: mark, index = 0 }) => {
      const written = this.#dagger(fields(entries.get(mark)), fields(daggers.get(mark)));
      return written && /\S/.test(source[index - 1] ?? '') ? ` ${written}` : written;
    });
    const markdown = plain.replace(MARKER_OR_LEFTOVER, (marker, whole, cut, at: number) => {
      const written = this.#marker(text(whole ?? cut), fields(entries.get(marker)));
      // Straight after an exclamation mark, a link would be an image.
      return written[0] === '[' && plain[at - 1] === '!' ? ` ${written}` : written;
    });
    for (const { type, sources } of references) {
      if (type === 'sources_footnote') this.#findings.cite(records(sources));
      if (type !== undefined && !REFERENCES.has(type)) this.#findings.unread('reference', type);
    }
    return markdown;
  }

  #dagger(entry: Fields, cited: Fields): string {
    const name = plainLabel(text(cited.name ?? cited.title ?? entry.name));
    const written =
      this.#findings.cite([cited, ...sourcesOf(entry)]) || this.#alt(entry, true) || (name && `(${name})`);
    if (!written && entry.type !== 'hidden') this.#findings.lack('A citation names no source, and is left out.');
    return written;
  }

  #marker(inside: string, entry: Fields): string {
    const [kind = '', ...values] = inside.split('\ue202');
    if (!inside || entry.type === 'hidden') return '';
    const written =
      this.#findings.cite(sourcesOf(entry)) ||
      picturesOf(entry) ||
      this.#alt(entry, kind === 'cite') ||
      (entry.type === 'file' && text(entry.name) && `(${plainLabel(text(entry.name))})`) ||
      (kind === 'cite' ? this.linksTo(values) : ownTextOf(kind, values));
    // The page, too, draws nothing for a citation that it has no source for.
    if (!MARKERS.has(kind) || !(written || kind.endsWith('cite'))) this.#findings.unread('marker', kind);
    return written;
  }

  /** The site's own Markdown for a marker. */
  #alt(entry: Fields, isCitation: boolean): string {
    const alt = text(entry.alt).replace(EMPTY_LINK, '$1');
    if (isCitation) this.#findings.cite([...alt.matchAll(WEB_LINK)].map(([, title, url]) => ({ title, url })));
    return alt;
  }
}
