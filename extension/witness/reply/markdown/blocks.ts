import { parseJson, text } from '../../../json.js';
import { replaceOutsideCode } from './code.js';

const ATTRIBUTE = /(?<![\w-])([\w-]+)=(?:\{?("(?:\\.|[^"\\])*")|'([^']*)')/g;
/** A bare `:::note` is the writer's own text. The site's blocks have attributes. */
const FENCE = /^ {0,3}:{3,}(?:([a-z][\w-]*)(\{.*\})?)?[ \t\r]*(?:\n|$)/gim;
const HEADERS = { recipient: 'To', to: 'To', cc: 'Cc', bcc: 'Bcc', subject: 'Subject' };

/** The attributes of a tag or block that are plain text. */
function attributesOf(source = ''): Map<string, string> {
  const found = [...source.matchAll(ATTRIBUTE)];
  return new Map(
    found.map(([, name = '', json, bare = '']) => [name, json ? text(parseJson(json)) || json.slice(1, -1) : bare]),
  );
}

/** The lines that the page draws above a drafted email. */
export function headersOf(attributes: Map<string, string>): string {
  const shown = Object.entries(HEADERS).filter(([name]) => attributes.get(name));
  return shown.map(([name, label]) => `${label}: ${attributes.get(name)}\n\n`).join('');
}

/** Takes the fences off the site's blocks, and keeps what is between them. */
export function withoutFences(source: string): string {
  const open: boolean[] = [];
  let endsInFence = false;
  const written = replaceOutsideCode(source, FENCE, ({ 0: line, 1: name, 2: attributes, index = 0 }) => {
    const isSites = name ? name === 'writing' || attributes !== undefined : open.pop();
    if (name) open.push(!!isSites);
    if (!isSites) return line;
    endsInFence = !line.endsWith('\n');
    // A fence also parts paragraphs.
    const isTight =
      index > 1 && source[index - 2] !== '\n' && (name || /[^\n]/.test(source[index + line.length] ?? ''));
    return (isTight ? '\n' : '') + headersOf(attributesOf(attributes));
  });
  return endsInFence ? written.replace(/\n$/, '') : written;
}
