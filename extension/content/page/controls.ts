// The composer and its controls, each found by its own signs.

import { all, isEnabled, isInside, outermost, shown } from './dom/find.js';
import { rememberLook } from './dom/remember.js';
import { wordsOf } from './dom/text.js';
import { LAYOUTS } from './layouts/index.js';
import type { LayoutSelectors } from './layouts/layout.js';
import { bySigns, type Found, type Sign, single } from './signs.js';
import { outsideTurns, type View } from './view.js';

type Name = keyof LayoutSelectors;

const BUTTONS = 'button,[role="button"]';
const SEND = /^(send( (prompt|message))?|senden|enviar|envoyer|invia|отправить|送信|发送|傳送|보내기)$/i;
const STOP = /^(stop( (streaming|answering|generating))?|stoppen|parar|detener|arrêter|остановить|停止|중지)$/i;
const VOICE = /voice|voz|voix|sprach|голос|音声|语音|음성/i;
/** Shell has one slot for Voice, Send and Stop. Only Voice has a tooltip's state. */
const SLOT = 'button.bg-composer-primary[type="button"]:not([data-state],[data-composer-voice-start])';
/** How far above the editor a composer that is no form may begin. */
const MOST_LEVELS = 8;

const labelOf = (control: Element): string => control.ariaLabel ?? wordsOf(control);

/** Predicted text and a tool's pill are no draft. */
const hasText = (editor: Element | undefined): boolean =>
  !!editor && wordsOf(editor, '[contenteditable="false"]') !== '';

/** This layout's selector first, then those of the others, then the weaker signs. */
function find(
  view: View,
  name: Name,
  search: (css: string | undefined) => HTMLElement[],
  weaker: Sign[],
): Found | undefined {
  const own: Sign = { says: 'its selector', matches: () => search(view.css[name]) };
  const others = LAYOUTS.flatMap(({ name: layout, selectors }) =>
    selectors[name] && selectors[name] !== view.css[name]
      ? { says: `the selector of ${layout}`, matches: () => search(selectors[name]) }
      : [],
  );
  return bySigns(view.overridden.has(name) ? [own] : [own, ...others, ...weaker]);
}

export function findEditor(view: View): Found | undefined {
  if (!view.css.editor) return undefined;
  return rememberLook(view.css, 'editor', () => {
    const known = outermost(outsideTurns(view, view.css.form));
    const isElsewhere = (editor: Element): boolean =>
      known.length > 0 ? !known.some((form) => form.contains(editor)) : isInside(editor, `${view.site.dialog},nav`);
    const search = (css: string | undefined) => outsideTurns(view, css).filter((editor) => !isElsewhere(editor));
    const byRole = {
      says: 'being the one editor outside the thread',
      matches: () => search('[contenteditable="true"]'),
    };
    return find(view, 'editor', search, [byRole]);
  });
}

/** The nearest part around the editor that has a button, or the one above it that has the file input too. */
function boxAround(view: View, editor: HTMLElement): HTMLElement | undefined {
  let box: HTMLElement | undefined;
  let part = editor.parentElement;
  for (let level = 0; part && level < MOST_LEVELS; level++, part = part.parentElement) {
    if (part.matches('body,main') || all(part, `${view.css.turn},nav`).length > 0) break;
    const hasInput = all(part, 'input[type="file"]').length > 0;
    if (all(part, BUTTONS).length > 0 && (!box || hasInput)) box = part;
    if (box && hasInput) break;
  }
  return box;
}

/** The composer: the editor with its buttons and attachments. */
export function formOf(view: View): HTMLElement | undefined {
  return rememberLook(view.css, 'form', () => {
    const known = outermost(outsideTurns(view, view.css.form));
    const editor = findEditor(view)?.control;
    if (!editor) return single(known);
    return known.find((form) => form.contains(editor)) ?? editor.closest('form') ?? boxAround(view, editor);
  });
}

/** An approval card's buttons can look like Send and Stop. */
const inForm = (view: View, css: string | undefined): HTMLElement[] =>
  shown(formOf(view), css).filter((control) => !isInside(control, view.site.approval));

const plainButtons = (view: View): HTMLElement[] =>
  inForm(view, BUTTONS).filter(
    (button) =>
      !button.matches('[aria-haspopup],[aria-expanded],[aria-pressed]') && !isInside(button, view.css.attachments),
  );

const labelled = (view: View, words: RegExp): Sign => ({
  says: 'its label',
  matches: () => plainButtons(view).filter((button) => words.test(labelOf(button))),
});

export function findStop(view: View): Found | undefined {
  return rememberLook(view.css, 'stop', () => {
    // With a draft, the slot may hold a Send that is no submit button.
    const isBeside = (): boolean =>
      !hasText(findEditor(view)?.control) && inForm(view, view.css.attachments).length === 0;
    const isOther = (button: Element): boolean => VOICE.test(labelOf(button)) || SEND.test(labelOf(button));
    const inSlot = {
      says: 'its place',
      matches: () => inForm(view, SLOT).filter((button) => !isOther(button) && isBeside()),
    };
    return find(view, 'stop', (css) => inForm(view, css), [labelled(view, STOP), inSlot]);
  });
}

/** How each of the composer's buttons looked while it was empty. */
let asleep: { editor: Element; looks: Set<string> } | undefined;
const lookOf = (button: Element): string => `${isEnabled(button)} ${labelOf(button)} ${button.getAttribute('type')}`;

/** Call it before typing. */
export function noteButtons(view: View): void {
  const editor = findEditor(view)?.control;
  if (!editor || hasText(editor) || inForm(view, view.css.attachments).length > 0) return;
  asleep = { editor, looks: new Set(plainButtons(view).map(lookOf)) };
}

/** A button that is replaced by its like, as when the form is drawn anew, has not woken. */
function wokenButtons(view: View): HTMLElement[] {
  const editor = findEditor(view)?.control;
  if (!asleep || asleep.editor !== editor || !hasText(editor)) return [];
  const before = asleep.looks;
  return plainButtons(view).filter(
    (button) => isEnabled(button) && !before.has(lookOf(button)) && !VOICE.test(labelOf(button)),
  );
}

export function findSend(view: View): Found | undefined {
  const woken = { says: 'being the one button that wakes when text is typed', matches: () => wokenButtons(view) };
  const found = find(view, 'send', (css) => inForm(view, css), [labelled(view, SEND), woken]);
  // While an answer runs, one button is Send and Stop by turns.
  return found?.control === findStop(view)?.control ? undefined : found;
}

export const FINDERS = { editor: findEditor, send: findSend, stop: findStop };

/** The visible matches in the composer. */
export function controls(view: View, name: Name): HTMLElement[] {
  if (name !== 'editor' && name !== 'send' && name !== 'stop') return inForm(view, view.css[name]);
  const found = FINDERS[name](view);
  return found ? [found.control] : [];
}

/** Classic can have one in the header and one in the composer. Without either, it is the composer's menu that has words. */
export function pickerTriggers(view: View): HTMLElement[] {
  const known = outsideTurns(view, view.css.picker);
  if (known.length > 0 || view.overridden.has('picker')) return known;
  const worded = inForm(view, '[aria-haspopup="menu"]').filter(
    (one) => wordsOf(one) && !one.matches(view.site.plusButton),
  );
  return worded.length === 1 ? worded : [];
}
