import { isChosen, isEnabled } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { nextTask, until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { closeMenu, labelOf, openMenu, triggersOf } from './menu.js';
import type { Option } from './option.js';

/** The picker can mount after the editor. */
const PICKER_DEADLINE_MS = 3000;

/** Gives the choices on failure. A click counts only once the reopened menu shows its row as checked. */
export async function pickRow(
  view: View,
  readRows: (mustBeLive: boolean) => Promise<HTMLElement[]>,
  find: (labels: string[]) => number | undefined,
): Promise<string[] | undefined> {
  const wantedIn = (rows: HTMLElement[]): HTMLElement | undefined => rows[find(rows.map(labelOf)) ?? -1];
  const rows = await readRows(false);
  const choices = rows.filter(isEnabled).map(labelOf);
  const row = wantedIn(rows);
  if (!row || !isEnabled(row)) return choices;
  if (isChosen(row)) return undefined;
  wantedIn(await readRows(true))?.click();
  await nextTask();
  await closeMenu(view);
  await openMenu(view);
  const picked = wantedIn(await readRows(false));
  return picked && isChosen(picked) ? undefined : choices;
}

/** All that the closed picker shows of the choice. */
function pickerFace(view: View): string {
  return triggersOf(view)
    .map((trigger) => `${wordsOf(trigger)} ${trigger.getAttribute('data-selected-reasoning-effort')}`)
    .join();
}

/** An option that is set through the model picker. `pick` gives the choices on failure. */
export function pickerOption(
  name: 'model' | 'effort',
  pick: (view: View, wanted: string) => Promise<string[] | undefined>,
): Option {
  return {
    async set({ page, wanted: { [name]: wanted } }) {
      if (!wanted) return;
      const view = page.view();
      if (view) await until(() => triggersOf(view).length > 0, PICKER_DEADLINE_MS);
      const choices = view && (await openMenu(view)) ? await pick(view, wanted) : [];
      if (view) await closeMenu(view);
      const offer = choices?.length ? `The choices are: ${choices.join(', ')}.` : 'The page offers no choice.';
      if (choices) refuse(`${name}_unavailable`, `The ${name} "${wanted}" cannot be chosen. ${offer}`);
    },
    readBack({ page, wanted }) {
      const view = wanted[name] ? page.view() : undefined;
      const face = view && pickerFace(view);
      return () => {
        if (view && pickerFace(view) !== face)
          refuse('composer_write_unconfirmed', 'The model or effort changed after it was chosen.');
      };
    },
  };
}
