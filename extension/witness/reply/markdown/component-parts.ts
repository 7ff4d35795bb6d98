// What one tag gives by its own attributes, and whether it is more than text.

import { fields, text } from '../../../json.js';
import { link } from '../findings.js';
import type { Citations } from './citations.js';
import { fenced } from './code.js';
import { literalOf, SCRIPT, type Tag } from './tags.js';
import { chartTable, formula, shownOf } from './widgets.js';

/** The attributes that are drawn as words, in their usual order. */
const WORDS = 'title heading label subtitle value text content description caption price'.split(' ');
const CONTROL = /button|input|slider|select|radio|form$|picker|toggle|switch|textarea|segmented|script/i;
const PICTURE = /image|img|svg|video|audio|map$|canvas|chart|graph$|plot|diagram|frame/i;
/** These draw nothing that an answer could lack. */
const ORNAMENT = /^(MemoryCite|icon|favicon|spacer|divider|separator|style|br|hr)$/i;

export const isOrnament = ({ name }: Tag): boolean => ORNAMENT.test(name);

export function attributeWords({ attributes }: Tag): string[] {
  return WORDS.map((name) => shownOf(attributes.get(name))).filter(Boolean);
}

/** It has a control, script or picture, or data that its words do not hold. `isEmpty`: it has no words at all. */
export function isMoreThanText({ name, attributes, children }: Tag, isEmpty: boolean): boolean {
  const hasScript = [...attributes].some(
    ([key, value]) => /^on[A-Z]/.test(key) || (value === SCRIPT && WORDS.includes(key)),
  );
  if (hasScript || CONTROL.test(name) || PICTURE.test(name)) return true;
  // Tags with a capital are filled in by the server.
  const hasData =
    /^[A-Z]/.test(name) || [...attributes.values()].some((value) => Array.isArray(value) || value === SCRIPT);
  return children.length === 0 && (hasData || (isEmpty && !/^(box|row|col|text|grid|table|t[dh]$)/.test(name)));
}

/** The text of a tag such as `CodeBlock`. Absent where it is an expression. */
function rawOf({ attributes, children }: Tag): string | undefined {
  const body =
    text(children[0]) || ['value', 'code', 'content', 'tex', 'latex'].map((name) => attributes.get(name)).find(Boolean);
  const expression = /^\s*\{(\s*(?:(?:String\.raw)?`.*`|"(?:\\.|[^"\\])*")\s*)\}\s*$/s.exec(text(body))?.[1];
  const value = expression === undefined ? body : literalOf(expression);
  return typeof value === 'string' ? value.replace(/<\/?escape>/g, '') : undefined;
}

const refsOf = ({ attributes }: Tag): string[] =>
  ['refs', 'ref', 'ref_id', 'refid'].flatMap((name) => [attributes.get(name)].flat().map(text)).filter(Boolean);

function rawMarkdown(tag: Tag, isInline: boolean): string | undefined {
  const raw = rawOf(tag);
  if (raw === undefined) return undefined;
  if (tag.name === 'escape') return raw.replace(/[<{]/g, '\\$&');
  if (/math/i.test(tag.name)) return formula(raw, isInline && !tag.attributes.has('block'));
  if (tag.name !== 'code' || (!isInline && raw.trim().includes('\n')))
    return fenced(raw.replace(/^\n/, ''), text(tag.attributes.get('language')));
  return raw.includes('`') ? `\`\` ${raw} \`\`` : `\`${raw}\``;
}

export const isRaw = ({ name }: Tag): boolean => /^(CodeBlock|code|pre|escape|[Mm]ath)$/.test(name);

/** The whole of a tag that has a Markdown form of its own. `inner` is the Markdown of its children. */
export function ownMarkdown(tag: Tag, inner: string, isInline: boolean, citations: Citations): string | undefined {
  const { name, attributes } = tag;
  const [label = ''] = inner ? [inner] : attributeWords(tag);
  if (isRaw(tag)) return rawMarkdown(tag, isInline);
  if (name === 'Cite') return inner + citations.linksFor(refsOf(tag));
  if (name === 'FileCite') return inner + citations.fileFor(refsOf(tag));
  if (name === 'Entity') return label || undefined;
  if (name === 'Link' || name === 'a') {
    const found = citations.linkFor(refsOf(tag), attributes.get('url') ?? attributes.get('href'));
    return link({ url: found.url, title: label || found.title }) || undefined;
  }
  if (/^(divider|separator)$/.test(name)) return '---';
  if (name === 'checkbox' && !attributes.has('onChange'))
    return `[${attributes.get('checked') === true ? 'x' : ' '}] ${label}`;
  const picture = /^(image|img)$/i.test(name) && link({ url: attributes.get('src'), title: attributes.get('alt') });
  if (picture) return `!${picture}`;
  const data = { ...Object.fromEntries(attributes), ...fields(attributes.get('content')) };
  const chart = /chart|plot|visuali/i.test(name) && chartTable(data);
  return chart ? `${chart}\n\n${inner}`.trim() : undefined;
}
