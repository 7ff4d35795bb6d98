/** Attributes whose values come from the site's code. Any other value may be a person's, and is left out. */
const STRUCTURAL =
  /^(class|role|type|contenteditable|aria-(hidden|expanded|checked|pressed|busy|disabled|haspopup|modal)|data-(testid|state|turn|d-component|markdown-(copy|text-style|text-tone)|[\w-]+-(role|state|placement|view)))$/;
const OPAQUE = /^(script|style|svg|noscript|template|link|meta)$/;
/** Ids and tokens have long runs with digits in them, and names in code do not. */
const GENERATED = /(?=[\w-]*\d)[\w-]{20,}|[\da-f]{8,}|\d{4,}|[@"<>]|url\(/i;

function describe({ name, value }: Attr): string {
  if (GENERATED.test(name)) return '';
  if (value === '') return ` ${name}`;
  let kept = '';
  if (/^(true|false)$/.test(value)) kept = value;
  else if (name.endsWith('unit-key')) kept = /:(user|assistant)$/.exec(value)?.[0] ?? '';
  else if (STRUCTURAL.test(name))
    kept = value
      .split(/\s+/)
      .filter((word) => !GENERATED.test(word))
      .join(' ');
  return ` ${name}="${kept}"`;
}

/** One element a line. Each piece of text becomes an ellipsis. */
export function capture(): string {
  const lines: string[] = [];
  const visit = (element: Element, indent: string): void => {
    const tag = element.localName;
    lines.push(`${indent}<${tag}${[...element.attributes].map(describe).join('')}>`);
    if (!OPAQUE.test(tag)) {
      for (const node of element.childNodes) {
        if (node instanceof Element) visit(node, `${indent} `);
        else if (node instanceof Text && node.data.trim()) lines.push(`${indent} …`);
      }
    }
    if (!/^(br|hr|img|input|link|meta)$/.test(tag)) lines.push(`${indent}</${tag}>`);
  };
  if (document.body) visit(document.body, '');
  return lines.join('\n');
}
