// Links, citations and files. The page draws all three in several ways, and often without their address.
import { wordsOf } from '../dom/text.js';
import { fileNameIn, isStoredFile, refOf } from './addresses.js';
import type { Findings } from './findings.js';

export const CITATION =
  '[data-testid="chatgpt-citation"],[data-testid="webpage-citation-pill"],' +
  '[data-d-component="popover-trigger"]:has([data-d-component="badge"])';
/** It names one of the person's own files, which is neither an output nor on the web. */
export const FILE_CITATION = 'chatgpt-library-file-citation,[data-testid="chatgpt-library-file-citation"]';
export const FILE_CARD = '[class~="group/resource-row"]';
const FILE_CONTROL = '[data-file-reference],.behavior-btn';
export const LINK = `a,[data-d-component="pressable"],${FILE_CONTROL}`;

const FILE_NAME = /[^\s/]+\.[a-z\d]{1,5}$/i;
const MORE_SOURCES = /\s*\+\d+$/;

/** A citation's label, and its address if the page has one. */
export function readCitation(citation: Element, findings: Findings): { label: string; href?: string } {
  const link = citation.matches('a') ? citation : citation.querySelector('a[href]');
  const href = link?.getAttribute('href') || undefined;
  const label = wordsOf(link ?? citation) || (href ?? '');
  const isOnWeb = href !== undefined && /^https?:/i.test(href) && !isStoredFile(href);
  if (isOnWeb) findings.addSource(href, label.replace(MORE_SOURCES, ''));
  else findings.lacks('a citation has no address in the page');
  if (isOnWeb && MORE_SOURCES.test(citation.textContent?.trim() ?? ''))
    findings.lacks('a citation shows only its first source');
  return { label, href: isOnWeb ? href : undefined };
}

/** Notes the file that a link stands for. Gives the address to write, if there is one. */
export function readLink(link: Element, findings: Findings): string | undefined {
  const href = link.getAttribute('href');
  if (href && isStoredFile(href)) {
    findings.addArtifact('file', refOf(href), link.getAttribute('download') || fileNameIn(href));
    return refOf(href);
  }
  if (href?.startsWith('sandbox:')) findings.addArtifact('file', href, href.split('/').at(-1));
  if (href || link.querySelector('a[href]')) return href || undefined;
  const label = wordsOf(link);
  const name =
    link.getAttribute('data-markdown-copy-text') ??
    FILE_NAME.exec(link.ariaLabel ?? '')?.[0] ??
    FILE_NAME.exec(label)?.[0];
  const isFile = Boolean(name) || link.matches(`a,${FILE_CONTROL}`);
  const ref = link.getAttribute('data-markdown-copy-text') || label;
  if (isFile && ref) findings.addArtifact('file', ref, name);
  if (isFile || link.matches('[role="link"]')) findings.lacks('a link has no address in the page');
  return undefined;
}

/** Gives the card's file name. */
export function readFileCard(card: Element, findings: Findings): string {
  const name = card.querySelector('span[title]')?.getAttribute('title') || wordsOf(card);
  findings.addArtifact('file', name, name);
  findings.lacks('a link has no address in the page');
  return name;
}
