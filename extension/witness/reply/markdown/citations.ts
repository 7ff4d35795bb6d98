import { type Fields, fields, list, parseJson, records, text } from '../../../json.js';
import { type Findings, link, plainLabel } from '../findings.js';
import { type Message, metadataOf, textOf } from '../message.js';
import { replaceOutsideCode } from './code.js';
import { contentOfReference, withReferences } from './references.js';
import { widgetMarkdown } from './widgets.js';

/** The markers that stand for words or links. Any other is a widget. */
const MARKERS = new Set('entity url products product product_entity navlist filenavlist image_group i'.split(' '));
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

/** What the server has found for a message's tags, in their order. They are keyed by instance, and not by ref. */
function componentStatesOf(message: Message, name: string): Fields[] {
  const { componentResults } = fields(fields(fields(metadataOf(message).model_dil_v2).appData).opGenui);
  const results = records(Object.values(fields(componentResults)));
  return results.filter(({ componentName }) => componentName === name).map(({ state }) => fields(state));
}

/** Turns one reply's markers and citing tags into Markdown. Search results may sit on any of its messages. */
export class Citations {
  readonly #findings: Findings;
  readonly #results = new Map<string, Fields>();
  readonly #fileNames = new Map<string, string>();
  readonly #links: Fields[];
  #linksAsked = 0;

  constructor(reply: Message[], findings: Findings) {
    this.#findings = findings;
    this.#links = reply.flatMap((message) => componentStatesOf(message, 'Link'));
    for (const message of reply) {
      for (const group of records(metadataOf(message).search_result_groups))
        for (const entry of records(group.entries)) this.#results.set(refName(entry.ref_id), entry);
      for (const source of [...componentStatesOf(message, 'Cite'), ...referencesOf(message)].flatMap(sourcesOf)) {
        const titled = { ...source, title: source.title ?? source.source_label };
        for (const ref of [source.ref_id ?? [], ...list(source.refs)].flat().map(refName))
          if (!this.#results.has(ref)) this.#results.set(ref, titled);
      }
      for (const { refid, ref_id, file_id, file_name } of componentStatesOf(message, 'FileCite'))
        for (const ref of [refid, ref_id, file_id]) if (text(ref)) this.#fileNames.set(text(ref), text(file_name));
    }
  }

  linksFor(refs: string[]): string {
    return this.#linksTo(refs) || this.#fileNamed(refs) || this.#unsourced();
  }

  fileFor(refs: string[]): string {
    return this.#fileNamed(refs) || this.#unsourced();
  }

  /** The address and title of the next `Link` tag. */
  linkFor(refs: string[], url: unknown): Fields {
    const inOrder = this.#links[this.#linksAsked++];
    const isAddress = /^(https?|sandbox):/i.test(text(url));
    return isAddress ? { url } : (this.#results.get(refs[0] ?? text(url)) ?? inOrder ?? {});
  }

  #linksTo(refs: string[]): string {
    return this.#findings.cite(refs.map((ref) => fields(this.#results.get(ref))));
  }

  #fileNamed(refs: string[]): string {
    const names = new Set(refs.map((ref) => this.#fileNames.get(ref)).filter(Boolean));
    return names.size > 0 ? `(${plainLabel([...names].join(', '))})` : '';
  }

  #unsourced(): string {
    this.#findings.lack('A citation names no source, and is left out.');
    return '';
  }

  write(source: string, message: Message): string {
    const references = referencesOf(message);
    const entries = new Map(references.map((entry) => [entry.matched_text, entry]));
    const daggers = daggersOf(message);
    const plain = replaceOutsideCode(source, DAGGER, ({ 0: mark, index = 0 }) => {
      const written = this.#dagger(fields(entries.get(mark)), fields(daggers.get(mark)));
      return written && /\S/.test(source[index - 1] ?? '') ? ` ${written}` : written;
    });
    const placed = new Set<Fields | undefined>();
    const markdown = plain.replace(MARKER_OR_LEFTOVER, (marker, whole, cut, at: number) => {
      placed.add(entries.get(marker));
      const written = this.#marker(text(whole ?? cut), fields(entries.get(marker)));
      // Straight after an exclamation mark, a link would be an image.
      return written[0] === '[' && plain[at - 1] === '!' ? ` ${written}` : written;
    });
    for (const { type, sources } of references) if (type === 'sources_footnote') this.#findings.cite(records(sources));
    const unplaced = [...entries.values()].filter((entry) => !placed.has(entry));
    const nameless = references.filter((entry) => !entry.matched_text && entry !== entries.get(entry.matched_text));
    return withReferences(markdown, [...unplaced, ...nameless], this.#findings);
  }

  #dagger(entry: Fields, cited: Fields): string {
    const name = plainLabel(text(cited.name ?? cited.title ?? entry.name));
    const written =
      this.#findings.cite([cited, ...sourcesOf(entry)]) || this.#alt(entry, true) || (name && `(${name})`);
    return written || (entry.type === 'hidden' ? '' : this.#unsourced());
  }

  #marker(inside: string, entry: Fields): string {
    const [kind = '', ...values] = inside.split('\ue202');
    if (!inside || entry.type === 'hidden') return '';
    const widgets = kind === 'genui' ? Object.entries(fields(parseJson(text(values[0])))) : [];
    const inMarker = widgets.map(([name, data]) => widgetMarkdown(name, fields(data)));
    const content =
      (inMarker.every(Boolean) && inMarker.join('\n\n')) ||
      contentOfReference(entry) ||
      this.#findings.cite(sourcesOf(entry)) ||
      picturesOf(entry);
    const written =
      content ||
      this.#alt(entry, kind === 'cite') ||
      (entry.type === 'file' && text(entry.name) && `(${plainLabel(text(entry.name))})`) ||
      (kind.endsWith('cite') ? this.#linksTo(values) || this.#fileNamed(values) : ownTextOf(kind, values));
    // The page, too, draws nothing for a citation that it has no source for. A widget's words only describe it.
    const isWhole = content || kind.endsWith('cite') || (written && MARKERS.has(kind));
    if (!isWhole) this.#findings.unread('marker', widgets[0]?.[0] ?? kind);
    return written;
  }

  /** The site's own Markdown for a marker. */
  #alt(entry: Fields, isCitation: boolean): string {
    const alt = text(entry.alt).replace(EMPTY_LINK, '$1');
    if (isCitation) this.#findings.cite([...alt.matchAll(WEB_LINK)].map(([, title, url]) => ({ title, url })));
    return alt;
  }
}
