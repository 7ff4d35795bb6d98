import { isChosen, isEnabled } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { nextTask, until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { closeMenu, labelOf, openMenu, triggersOf } from './menu.js';
import type { Choice, Picked } from './picked.js';
import { thinkButton } from './think.js';

/** The picker can mount after the editor. */
const PICKER_DEADLINE_MS = 3000;
const MAX_OPENINGS = 4;

export const choiceOf = (row: Element): Choice => ({
  name: labelOf(row),
  chosen: isChosen(row),
  disabled: !isEnabled(row),
});

export async function pickRow(
  readRows: (mustBeLive: boolean) => Promise<HTMLElement[]>,
  find: (labels: string[], rows: HTMLElement[]) => number | undefined,
): Promise<Picked> {
  const wantedIn = (rows: HTMLElement[]): HTMLElement | undefined => rows[find(rows.map(labelOf), rows) ?? -1];
  const rows = await readRows(false);
  const choices = rows.filter(isEnabled).map(labelOf);
  const row = wantedIn(rows);
  if (!row || !isEnabled(row)) return { outcome: 'unavailable', choices };
  if (isChosen(row)) return { outcome: 'kept', choices };
  wantedIn(await readRows(true))?.click();
  await nextTask();
  return { outcome: 'changed', choices };
}

export const hasPicker = async (view: View): Promise<boolean> =>
  !!(await until(() => triggersOf(view).length > 0 || thinkButton(view), PICKER_DEADLINE_MS));

export async function inPicker<T>(view: View, look: () => Promise<T>): Promise<T | undefined> {
  try {
    return thinkButton(view) || (await openMenu(view)) ? await look() : undefined;
  } finally {
    await closeMenu(view);
  }
}

/**
 * The picker can take a choice back as it closes, so a choice counts only once the reopened picker has kept it.
 * True if anything had to be changed.
 */
export async function choose(
  view: View | undefined,
  name: 'model' | 'effort',
  what: string,
  pick: (view: View) => Promise<Picked>,
): Promise<boolean> {
  let picked: Picked | undefined;
  let changes = 0;
  if (view && (await hasPicker(view))) {
    do picked = await inPicker(view, () => pick(view));
    while (picked?.outcome === 'changed' && ++changes < MAX_OPENINGS);
  }
  if (picked?.outcome === 'kept') return changes > 0;
  const takenBack = picked?.outcome === 'changed' ? ' The picker takes it back.' : '';
  const offer = picked?.choices.length
    ? `The choices are: ${picked.choices.join(', ')}.`
    : 'The page offers no choice.';
  const more = picked?.unopened?.map((submenu) => ` More may be under "${submenu}".`).join('') ?? '';
  refuse(`${name}_unavailable`, `${what} cannot be chosen.${takenBack} ${offer}${more}`);
}

/** All that the closed picker shows of the choice. */
function pickerFace(view: View): string {
  const think = thinkButton(view);
  if (think) return String(isChosen(think));
  return triggersOf(view)
    .map((trigger) => `${wordsOf(trigger)} ${trigger.getAttribute('data-selected-reasoning-effort')}`)
    .join();
}

/** Gives the check that the closed picker still looks as it does now. */
export function watchPicker(view: View | undefined): () => void {
  const face = view && pickerFace(view);
  return () => {
    if (view && pickerFace(view) !== face)
      refuse('composer_write_unconfirmed', 'The model or effort changed after it was chosen.');
  };
}
