import { MAX_UPLOADS } from '../../../../shared/limits.js';
import type { Trouble } from '../../../../shared/wire/answer.js';
import { controls, formOf } from '../controls.js';
import { all, allFrom, only, outermost, shown } from '../dom/find.js';
import { textOf, wordsOf } from '../dom/text.js';
import { nextTask, until } from '../dom/until.js';
import { outsideTurns, type View } from '../view.js';
import { trouble } from '../wording.js';
import { namesAgree } from './file-names.js';

const CHIP_DEADLINE_MS = 15_000;
/** The busy sign has been seen to start 2.5 s after the chip. */
const BUSY_SIGN_DEADLINE_MS = 4000;
const UPLOAD_DEADLINE_MS = 10 * 60_000;
const REMOVAL_DEADLINE_MS = 2000;

interface Chip {
  name: string;
  isUploading: boolean;
  remover: HTMLElement | undefined;
}

const labelOf = (element: Element): string => element.getAttribute('aria-label') ?? '';

/** The smallest element around a button that also shows what the file is. */
function chipAround(button: Element, tray: Element): Element {
  let chip = button.parentElement ?? tray;
  const isNamed = (part: Element): boolean => !!(labelOf(part) || wordsOf(part) || part.querySelector('img'));
  while (chip.parentElement && chip !== tray && !isNamed(chip)) chip = chip.parentElement;
  return chip;
}

function readChip(view: View, chip: Element, isTrayBusy: boolean): Chip {
  const buttons = all(chip, 'button');
  const labels = buttons.map(labelOf);
  // In any language, the label of the button that removes a file contains the label of the one that opens it.
  const named = labels.find((label) => label && labels.some((other) => other !== label && other.includes(label)));
  const name = named ?? (labelOf(chip) || textOf(chip).trim().split('\n')[0] || chip.querySelector('img')?.alt || '');
  const remover = buttons.findLast((button) => (named ? labelOf(button) !== named : !wordsOf(button)));
  return { name, remover, isUploading: isTrayBusy || allFrom(chip, view.css.uploading).length > 0 };
}

export function chipsOf(view: View): Chip[] {
  return outermost(controls(view, 'attachments')).flatMap((tray) => {
    const found = [...new Set(all(tray, 'button').map((button) => chipAround(button, tray)))];
    const chips = found.filter((chip) => !found.some((other) => other !== chip && other.contains(chip)));
    const isTrayBusy = allFrom(tray, view.css.uploading).some((sign) => !chips.some((chip) => chip.contains(sign)));
    return chips.map((chip) => readChip(view, chip, isTrayBusy));
  });
}

export function holdsFiles(view: View, names: string[]): boolean {
  const chips = chipsOf(view);
  const shownNames = chips.map(({ name }) => name);
  return !chips.some((chip) => chip.isUploading) && namesAgree(shownNames, names);
}

/** ChatGPT remarks on a file that the account has uploaded before, and waits for an OK. It is no question. */
export async function closeDuplicateNotice(view: View | undefined): Promise<void> {
  const button = () => only(outsideTurns(view, view?.site.duplicateFile).flatMap((dialog) => shown(dialog, 'button')));
  for (let left = MAX_UPLOADS, next = button(); next && left > 0; left--, next = button()) {
    next.click();
    await until(() => button() !== next, REMOVAL_DEADLINE_MS);
  }
}

export async function attach(view: View, files: File[]): Promise<Trouble | undefined> {
  if (files.length === 0) return undefined;
  const input = only(all(formOf(view), view.css.fileInput));
  if (!(input instanceof HTMLInputElement)) return trouble('upload_failed', 'The composer has no file input.');
  const earlier = chipsOf(view).map(({ name }) => name);
  const names = [...earlier, ...files.map(({ name }) => name)];
  const alerts = (): Element[] => outsideTurns(view, view.site.alert).filter((alert) => wordsOf(alert));
  const oldAlerts = new Set(alerts());
  const newAlert = (): Element | undefined => alerts().find((alert) => !oldAlerts.has(alert));

  const seenUploading = new Set<number>();
  let mostChips = 0;
  /** Also ends when a chip goes or an alert comes, which is how the page reports a failure. */
  const wait = (isReady: (chips: Chip[]) => boolean, deadlineMs: number): Promise<unknown> =>
    until(() => {
      const chips = chipsOf(view);
      for (const [index, chip] of chips.entries()) if (chip.isUploading) seenUploading.add(index);
      mostChips = Math.max(mostChips, chips.length);
      return chips.length < mostChips || newAlert() || isReady(chips);
    }, deadlineMs);

  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event('change', { bubbles: true }));

  if (await wait((chips) => chips.length >= names.length, CHIP_DEADLINE_MS)) {
    await wait(() => seenUploading.size >= files.length, BUSY_SIGN_DEADLINE_MS);
    await wait((chips) => !chips.some((chip) => chip.isUploading), UPLOAD_DEADLINE_MS);
  }
  await nextTask();
  await closeDuplicateNotice(view);
  const alert = newAlert();
  if (alert) return trouble('upload_failed', wordsOf(alert, 'button'));
  return holdsFiles(view, names) ? undefined : trouble('upload_failed', 'ChatGPT did not take every file.');
}

export async function removeFiles(view: View): Promise<void> {
  for (let chips = chipsOf(view); chips[0]?.remover; chips = chipsOf(view)) {
    const count = chips.length;
    chips[0].remover.click();
    if (!(await until(() => chipsOf(view).length < count, REMOVAL_DEADLINE_MS))) return;
  }
}
