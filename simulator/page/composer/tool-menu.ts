import { type Hint, offeredHints } from '../../hints.js';
import type { Chat } from '../chat.js';
import { inFrame } from '../drawing.js';
import { api, invalidate, isClassic, logPress, pass, settings } from '../runtime.js';
import type { Attributes } from '../vnode.js';
import type { Editor } from './editor.js';

let hints: 'unasked' | 'loading' | 'loaded' = 'unasked';

async function loadHints(): Promise<void> {
  if (hints !== 'unasked') return;
  hints = 'loading';
  const load = async (mode: string) => (await api(`system_hints?mode=${mode}`)).text();
  await (settings.hintsLoad === 'never' ? pass('toolMenu') : Promise.all(['basic', 'plugins'].map(load)));
  hints = 'loaded';
  invalidate();
}

/** The + menu's state. Its rows come some time after it first opens. */
export class ToolMenu {
  #opened = false;

  constructor(
    readonly chat: Chat,
    readonly editor: Editor,
  ) {
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#setOpen(false));
    document.addEventListener('pointerdown', ({ target }) => {
      const parts =
        '[data-mention-list-scroll-area], .popover, #composer-plus-btn, [data-composer-navigation-target=add-context]';
      if (!(target instanceof Element && target.closest(parts))) this.#setOpen(false);
    });
    if (settings.hintsLoad === 'atLoad') void loadHints();
  }

  #setOpen(opened: boolean): void {
    if (opened) void loadHints();
    if (opened !== this.#opened) invalidate();
    this.#opened = opened;
  }

  get isOpen(): boolean {
    return this.#opened || (this.editor.mention !== undefined && this.rows.length > 0);
  }

  get rows(): Hint[] {
    if (this.#opened && hints !== 'loaded') return [];
    const typed = this.#opened ? '' : (this.editor.mention ?? '').toLowerCase();
    return offeredHints(settings).filter(
      ({ label, tool, inTemporaryChat }) =>
        label.toLowerCase().startsWith(typed) &&
        (inTemporaryChat || !this.chat.temporary) &&
        !(tool === 'research' && settings.mode === 'work'),
    );
  }

  get openerAttributes(): Attributes {
    return {
      'aria-expanded': String(this.#opened),
      [isClassic ? 'onpointerdown' : 'onclick']: () => {
        logPress('plus');
        const opens = !this.#opened;
        if (opens) inFrame(() => this.#setOpen(true));
        else this.#setOpen(false);
      },
    };
  }

  choose(hint: Hint, { isTrusted }: Event): void {
    logPress('tool');
    if (settings.trustedToolClicks && !isTrusted) return;
    if (settings.toolIgnored !== 'byMenu') this.editor.addPill(hint);
    this.#setOpen(false);
  }
}
