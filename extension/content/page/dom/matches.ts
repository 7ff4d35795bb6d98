import { ANY_MUTATION } from './until.js';

const known = new Map<string, NodeListOf<HTMLElement>>();
let observer: MutationObserver | undefined;

function forget(): void {
  known.clear();
  observer?.disconnect();
}

/**
 * The readers ask for the same few selectors dozens of times between two mutations, and each search walks the whole
 * page. A result is never stale: a mutation counts from the moment it is made, not from when observers are told.
 */
export function matchesInDocument(css: string): NodeListOf<HTMLElement> {
  observer ??= new MutationObserver(forget);
  if (observer.takeRecords().length > 0) forget();
  const matches = known.get(css) ?? document.querySelectorAll<HTMLElement>(css);
  if (known.size === 0) observer.observe(document, ANY_MUTATION);
  known.set(css, matches);
  return matches;
}
