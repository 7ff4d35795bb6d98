import { type Fields, text } from '../../../json.js';

const EVERYTHING = /^(\(\?s\))?(\^|\\A)?(\.|\[\\s\\S\])[*+](\$|\\Z)?$/;
/** A repeated group can take for ever, and this runs in the person's tab. */
const REPEATED_GROUP = /(?<!\\)\)[*+{]/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

/** A Python pattern in which `.` matches newlines, if it means the same here. */
function compile(pattern: string, document: string, isGlobal: boolean): RegExp | undefined {
  const [, flags = '', rest = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  // Python's word and digit classes take in every script.
  const isScriptBound = /\\[wWbBdD]/.test(rest) && /(?![a-zA-Z\d])[\p{L}\p{N}]/u.test(document);
  if (!rest || isScriptBound || REPEATED_GROUP.test(rest) || rest.split(/[*+]|,\}/).length > 12) return undefined;
  const anchors: Record<string, string> = { '\\A': '(?<!.)', '\\Z': '(?!.)', '(?P<': '(?<' };
  const source = rest.replace(/\\.|\(\?P</gs, (token) => anchors[token] ?? token);
  try {
    return new RegExp(source, [...new Set(`s${flags}${isGlobal ? 'g' : ''}`)].join(''));
  } catch {
    return undefined;
  }
}

/** The document after one update, or undefined if that cannot be known. A rewrite needs no earlier text. */
export function edited(document: string | undefined, { pattern, replacement, multiple }: Fields): string | undefined {
  if (typeof replacement !== 'string') return undefined;
  if (EVERYTHING.test(text(pattern))) return replacement;
  const search = document !== undefined && compile(text(pattern), document, multiple === true);
  if (!search) return undefined;
  let [written, end, count] = ['', 0, 0];
  for (const match of search.global ? document.matchAll(search) : [search.exec(document)]) {
    if (!match) break;
    const expanded = replacement.replace(/\\(?:g<(\w+)>|(\d\d?)|([ntr\\]))/g, (_, name, number, sign) =>
      text(sign ? ESCAPES[sign] : (match.groups?.[name] ?? match[Number(name ?? number)])),
    );
    written += document.slice(end, match.index) + expanded;
    end = match.index + match[0].length;
    count++;
  }
  return count > 0 ? written + document.slice(end) : undefined;
}
