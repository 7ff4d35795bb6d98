// What a person does with a menu. Every key that tabtether presses is pressed here.

import { controls } from '../page/controls.js';
import { isEnabled, shown } from '../page/dom/find.js';
import { nextTask, until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { refuse } from '../refuse.js';

/** How long the page gets to react to one gesture. */
export const GESTURE_DEADLINE_MS = 1000;
const KEY_CODES = { Enter: 13, Escape: 27, ArrowLeft: 37, ArrowRight: 39 };

export interface Popup {
  view: View;
  trigger(): HTMLElement | undefined;
  isOpen(): boolean;
  /** Where Escape is pressed, if it has no menu role. */
  body?(): HTMLElement | undefined;
}

/** The card takes Enter for Allow and Escape for Deny. */
const asksForApproval = (view: View): boolean =>
  shown(document, view.site.approval).some((card) => shown(card, 'button').some(isEnabled));

let isEscapeBarred = false;

/** For gestures just after a send, when an answer may be running that the page has not drawn yet. */
export async function withoutEscape(work: () => Promise<void>): Promise<void> {
  isEscapeBarred = true;
  try {
    await work();
  } finally {
    isEscapeBarred = false;
  }
}

/** Escape also stops an answer that is being written, and a draft can hide Stop. */
export const isEscapeSafe = (view: View): boolean =>
  !isEscapeBarred &&
  !asksForApproval(view) &&
  controls(view, 'stop').length === 0 &&
  shown(document, view.css.running).length === 0;

export function checkKeysAreSafe(view: View): void {
  if (asksForApproval(view)) refuse('approval_needed', 'ChatGPT asks for approval, and a key could answer it.');
}

export function pressKey(view: View, target: Element, key: keyof typeof KEY_CODES): void {
  checkKeysAreSafe(view);
  const init = { key, code: key, keyCode: KEY_CODES[key], bubbles: true, cancelable: true };
  for (const type of ['keydown', 'keyup']) target.dispatchEvent(new KeyboardEvent(type, init));
}

export function point(target: Element, types = ['pointerdown', 'pointerup']): void {
  for (const type of types)
    target.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, pointerType: 'mouse' }));
}

/** Some triggers act on `pointerdown` and some on `click`. Both at once could open the menu and close it again. */
async function toggle(trigger: HTMLElement | undefined, isDone: () => boolean): Promise<boolean> {
  if (!trigger) return false;
  const expanded = () => trigger.closest('[aria-expanded]')?.getAttribute('aria-expanded');
  const wasExpanded = expanded();
  point(trigger);
  await nextTask();
  await nextTask();
  if (!isDone() && expanded() === wasExpanded) trigger.click();
  return !!(await until(isDone, GESTURE_DEADLINE_MS));
}

export async function open({ trigger, isOpen }: Popup): Promise<boolean> {
  return isOpen() || toggle(trigger(), isOpen);
}

export async function close({ view, trigger, isOpen, body }: Popup): Promise<void> {
  const isClosed = (): boolean => !isOpen();
  const menu = isOpen() && isEscapeSafe(view) && (body?.() ?? shown(document, view.site.menu).at(-1));
  if (menu) {
    pressKey(view, menu, 'Escape');
    await until(isClosed, GESTURE_DEADLINE_MS);
  }
  if (isOpen()) await toggle(trigger(), isClosed);
  await nextTask();
}
