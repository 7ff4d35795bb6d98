import { lettersIn } from '../../../text-finder.js';
import { all } from '../dom/find.js';
import { CONTROLS, INLINE_CODE, textOf, wordsOf } from '../dom/text.js';
import type { Findings } from './findings.js';

export const CODE_BLOCK = 'pre,[data-markdown-copy="code-block"],.cm-editor';
export const MATH = '[data-math-source],.katex-display,.katex';
export const WRITING_BLOCK = '[data-markdown-copy="rich-block"],[data-client-defined-widget="writing_block"]';
export const VERBATIM = `${CODE_BLOCK},${MATH},${WRITING_BLOCK},${INLINE_CODE},[data-d-component="code"]`;

/** Markdown that is taken as it is, not converted. */
export interface Verbatim {
  markdown: string;
  isBlock: boolean;
}

function backticksAround(code: string, run: RegExp, fewest: number): string {
  return '`'.repeat((code.match(run) ?? []).reduce((most, ticks) => Math.max(most, ticks.trim().length + 1), fewest));
}

function languageOf(block: Element, body: Element): string {
  const declared =
    body.closest('[data-language]')?.getAttribute('data-language') ?? /\blanguage-(\S+)/.exec(body.className)?.[1];
  // The header is whatever the block shows besides its code and its buttons.
  const label = declared ?? (body === block ? '' : wordsOf(block, 'button,pre,code,.cm-content,.cm-editor'));
  return /^[\w+#.-]+$/.test(label) ? label.toLowerCase() : '';
}

function codeBlock(block: Element, findings: Findings): string {
  const body = block.querySelector('.cm-content') ?? block.querySelector('code') ?? block.querySelector('pre') ?? block;
  const text = textOf(body, { skip: `${CONTROLS},.cm-gap` });
  const code = body.querySelector('.cm-line') ? text : text.replace(/\n$/, '');
  if (block.querySelector('.cm-gap')) findings.lacks('a long code block is only partly in the page');
  else if (!code) findings.lacks('a code block shows no text, as when it is drawn as a diagram');
  const fence = backticksAround(code, /^ *`{3,}/gm, 3);
  return `${fence}${languageOf(block, body)}\n${code}\n${fence}`;
}

function inlineCode(element: Element): string {
  const code = element.textContent ?? '';
  const ticks = backticksAround(code, /`+/g, 1);
  const pad = /^`|`$/.test(code) ? ' ' : '';
  return code && ticks + pad + code + pad + ticks;
}

/** With the delimiters that ChatGPT itself writes. */
function formula(element: Element, findings: Findings): Verbatim {
  const source = element.getAttribute('data-math-source') ?? element.querySelector('annotation')?.textContent;
  if (!source) findings.lacks('a formula has no TeX source');
  const tex = (source ?? element.textContent ?? '').trim();
  const isBlock =
    element.matches('div,.block,.katex-display') || !!element.querySelector('.katex-display,[display="block"]');
  return { markdown: isBlock ? `\\[\n${tex}\n\\]` : `\\(${tex}\\)`, isBlock };
}

function copyTextOf(element: Element): string | undefined {
  const name = 'data-markdown-copy-text';
  return element.getAttribute(name) ?? element.querySelector(`[${name}]`)?.getAttribute(name) ?? undefined;
}

/** The fence is ChatGPT's own mark, but a letter's subject is part of the text. */
function withoutFence(source: string): string {
  const [, attributes = '', body] = /^:::writing\{(.*)\}\n([\s\S]*?)\n?:::\s*$/.exec(source) ?? [];
  const subject = /\bsubject="([^"]+)"/.exec(attributes)?.[1];
  return body === undefined ? source : `${subject ? `Subject: ${subject}\n\n` : ''}${body}`;
}

export function verbatimOf(element: Element, findings: Findings): Verbatim | undefined {
  if (!element.matches(VERBATIM)) return undefined;
  const isComponentCode = element.matches('[data-d-component="code"]');
  if (element.matches(CODE_BLOCK) || (isComponentCode && element.matches('div')))
    return { markdown: codeBlock(element, findings), isBlock: true };
  if (isComponentCode || element.matches(INLINE_CODE)) return { markdown: inlineCode(element), isBlock: false };
  if (element.matches(MATH)) return formula(element, findings);
  const source = withoutFence(copyTextOf(element) ?? '');
  // Without a source that agrees with the page, the block is converted like any other markup.
  const isTrue = source && lettersIn(source).includes(lettersIn(textOf(element, { skip: `${CONTROLS},header` })));
  const [header] = all(element, 'header').map(headerLine);
  const isNew = header && !lettersIn(source).includes(lettersIn(header));
  return isTrue ? { markdown: isNew ? `${header}\n\n${source}` : source, isBlock: true } : undefined;
}

/** An email's header shows its subject, and another writing block's its title. */
export function headerLine(header: Element): string {
  const words = wordsOf(header, CONTROLS);
  return words && header.closest('[data-writing-block-variant="email"]') ? `Subject: ${words}` : words;
}
