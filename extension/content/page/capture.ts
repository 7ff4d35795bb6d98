/** Attributes whose values come from the site's code. Any other value may be a person's, and is left out. */
const STRUCTURAL =
  /^(class|role|type|contenteditable|aria-(hidden|expanded|checked|pressed|busy|disabled|haspopup|modal)|data-(testid|state|turn|d-component|markdown-(copy|text-style|text-tone)|[\w-]+-(role|state|placement|view)))$/;
const OPAQUE = /^(script|style|svg|noscript|template|link|meta)$/;
/** Ids and tokens have long runs with digits in them, and names in code do not. */
const GENERATED = /(?=[\w-]*\d)[\w-]{20,}|[\da-f]{8,}|\d{4,}|[@"<>]|url\(/i;

/** In a menu of the site's own, these say what a row is and where a slider stands. */
const OF_MENU = /^(aria-(label|value\w+|selected|current|orientation)|data-[\w-]+|tabindex|title)$/;
const asText = (text: string): string =>
  text
    .trim()
    .slice(0, 100)
    .replace(/[<>&"]/g, '');

function describe({ name, value }: Attr, keepsWords: boolean): string {
  if (GENERATED.test(name)) return '';
  if (value === '') return ` ${name}`;
  let kept = '';
  if (/^(true|false)$/.test(value)) kept = value;
  else if (keepsWords && OF_MENU.test(name) && !GENERATED.test(value)) kept = asText(value);
  else if (name.endsWith('unit-key')) kept = /:(user|assistant)$/.exec(value)?.[0] ?? '';
  else if (STRUCTURAL.test(name))
    kept = value
      .split(/\s+/)
      .filter((word) => !GENERATED.test(word))
      .join(' ');
  return ` ${name}="${kept}"`;
}

/** One element a line. Each piece of text becomes an ellipsis, unless it `keepsWords`, as for the picker. */
export function capture(root: Element | null = document.body, keepsWords = false): string {
  const lines: string[] = [];
  const visit = (element: Element, indent: string): void => {
    const tag = element.localName;
    lines.push(`${indent}<${tag}${[...element.attributes].map((one) => describe(one, keepsWords)).join('')}>`);
    if (!OPAQUE.test(tag)) {
      for (const node of element.childNodes) {
        if (node instanceof Element) visit(node, `${indent} `);
        else if (node instanceof Text && node.data.trim())
          lines.push(`${indent} ${keepsWords ? asText(node.data) : '…'}`);
      }
    }
    if (!/^(br|hr|img|input|link|meta)$/.test(tag)) lines.push(`${indent}</${tag}>`);
  };
  if (root) visit(root, '');
  return lines.join('\n');
}
