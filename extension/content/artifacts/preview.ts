import { GESTURE_DEADLINE_MS, isEscapeSafe, pressKey } from '../options/gestures.js';
import { isEnabled, isShown, shown } from '../page/dom/find.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { DOWNLOAD_WORD, FILE_SELECTORS } from './selectors.js';

export const isDownloadButton = (button: HTMLElement): boolean =>
  DOWNLOAD_WORD.test(button.ariaLabel ?? button.textContent ?? '') ||
  !!button.querySelector(FILE_SELECTORS.downloadIcon);

/** The preview that a click on a file may open. One that was open before is the person's, and is left alone. */
export class Preview {
  readonly #view: View;
  readonly #before: Set<Element>;

  constructor(view: View) {
    this.#view = view;
    this.#before = new Set(this.#buttons());
  }

  download(): HTMLElement | undefined {
    return this.#newButtons().find((button) => isDownloadButton(button) && isEnabled(button));
  }

  isOpen(): boolean {
    return this.#newButtons().some((button) => isDownloadButton(button) || button.matches(FILE_SELECTORS.close));
  }

  async close(): Promise<void> {
    const buttons = this.#newButtons();
    const download = buttons.find(isDownloadButton);
    // With no name for it, the way out is the one button that follows Download.
    const beside = shown(download?.closest('header') ?? download?.parentElement ?? undefined, 'button');
    const way =
      buttons.find((button) => button.matches(FILE_SELECTORS.close)) ??
      (beside.at(-2) === download ? beside.at(-1) : undefined);
    const part = way ?? download;
    if (!part) return;
    way?.click();
    if (way && (await until(() => !isShown(part), GESTURE_DEADLINE_MS))) return;
    if (isEscapeSafe(this.#view)) pressKey(this.#view, part.closest(FILE_SELECTORS.preview) ?? part, 'Escape');
    await until(() => !isShown(part), GESTURE_DEADLINE_MS);
  }

  #buttons(): HTMLElement[] {
    return outsideTurns(this.#view, 'button');
  }

  #newButtons(): HTMLElement[] {
    return this.#buttons().filter((button) => !this.#before.has(button) && !button.closest('nav,form,a'));
  }
}
