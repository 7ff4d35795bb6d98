import { CONTROLS, INLINE_CODE, textOf, wordsOf } from '../dom/text.js';
import type { Findings } from './findings.js';

const CODE_BLOCK = 'pre,[data-markdown-copy="code-block"],.cm-editor';
const MATH = '[data-math-source],.katex-display,.katex';
const DIAGRAM = '[data-chatgpt-mermaid-preview]';
const WRITING_BLOCK = '[data-markdown-copy="rich-block"],[data-client-defined-widget="writing_block"]';
export const VERBATIM = `${CODE_BLOCK},${MATH},${DIAGRAM},${WRITING_BLOCK},${INLINE_CODE},[data-d-component="code"]`;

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
  else if (!code) findings.lacks('a code block shows no text');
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

/** The page keeps only the drawing, unless a person has switched it to its source. */
function diagram(element: Element, findings: Findings): string {
  if (element.querySelector('code,.cm-content')) return codeBlock(element, findings).replace(/^(`+).*/, '$1mermaid');
  findings.lacks('a diagram (mermaid) does not give its source');
  return '';
}

/** The fence is ChatGPT's own mark, but a letter's subject is part of the text. */
function withoutFence(source: string): string {
  const [, attributes = '', body] = /^:::writing\{(.*)\}\n([\s\S]*?)\n?:::\s*$/.exec(source) ?? [];
  const subject = /\bsubject="([^"]+)"/.exec(attributes)?.[1];
  return body === undefined ? source : `${subject ? `Subject: ${subject}\n\n` : ''}${body}`;
}

export function verbatimOf(element: Element, findings: Findings): Verbatim | undefined {
  if (!element.matches(VERBATIM)) return undefined;
  if (element.matches(DIAGRAM) || (element.matches(CODE_BLOCK) && element.querySelector(DIAGRAM)))
    return { markdown: diagram(element, findings), isBlock: true };
  const isComponentCode = element.matches('[data-d-component="code"]');
  if (element.matches(CODE_BLOCK) || (isComponentCode && element.matches('div')))
    return { markdown: codeBlock(element, findings), isBlock: true };
  if (isComponentCode || element.matches(INLINE_CODE)) return { markdown: inlineCode(element), isBlock: false };
  if (element.matches(MATH)) return formula(element, findings);
  const source = copyTextOf(element);
  if (source) return { markdown: withoutFence(source), isBlock: true };
  findings.lacks('a writing block does not give its source');
  return undefined;
}
