// Every single change that the drill makes: to each attribute, class, tag and label that the product reads.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE = 'extension/content';
/** A browser gives these their behaviour, so no redesign can rename them. */
const BUILT_IN = ['contenteditable', 'href', 'src', 'hidden', 'inert', 'style', 'class', 'disabled', 'accept'];
const FIXED_TAGS = ['html', 'body', 'input', 'br', 'svg', 'path', 'p'];
const PARTS = ['editor', 'send', 'composer', 'picker', 'turn', 'answer'];

function productStrings() {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith('.ts'));
  const code = files.map((file) =>
    readFileSync(join(SOURCE, file), 'utf8').replace(/^import [^;]*;|^\s*(\/\/|\/?\*).*/gm, ''),
  );
  return code.flatMap((text) => text.match(/'[^'\n]*'|`[^`]*`/g) ?? []).join('\n');
}

/** Runs in the page. */
export function markupOfPage() {
  const elements = [...document.querySelectorAll('#root *')];
  const names = (of) => [...new Set(elements.flatMap(of))];
  return {
    attribute: names((element) => element.getAttributeNames()),
    class: names((element) => [...element.classList]),
    tag: names((element) => element.localName),
    label: names((element) => (element.closest('form') && element.getAttribute('aria-label')) || []),
  };
}

/** `markups` are what `markupOfPage` gave in each state of a turn. */
export function changesFor(markups) {
  const strings = productStrings();
  const escaped = (name) => name.replace(/[^\w-]/g, '\\$&');
  const isRead = {
    attribute: (name) => !BUILT_IN.includes(name) && new RegExp(`[['](${escaped(name)})[\\]=~^$*']`).test(strings),
    class: (name) => new RegExp(`(\\.|~=")${escaped(name)}(?![\\w-])`).test(strings),
    tag: (name) => !FIXED_TAGS.includes(name) && new RegExp(`[',( ]${name}[',[.:)]`).test(strings),
    label: () => true,
  };
  const pieces = Object.keys(isRead).flatMap((kind) =>
    [...new Set(markups.flatMap((markup) => markup[kind]))]
      .filter(isRead[kind])
      .sort()
      .flatMap((name) => (kind === 'tag' ? ['renamed'] : ['renamed', 'removed']).map((how) => ({ kind, name, how }))),
  );
  const parts = PARTS.flatMap((name) => ['wrapped', 'moved', 'doubled'].map((how) => ({ kind: 'part', name, how })));
  return [...pieces, ...parts];
}
