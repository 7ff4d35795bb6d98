import { isChosen, isEnabled } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { nextTask, until } from '../page/dom/until.js';
import type { ModelChoice, Page } from '../page/page.js';
import type { View } from '../page/view.js';
import { trouble } from '../page/wording.js';
import { slideTo } from './effort.js';
import { closeMenu, inMenu, labelOf, modelRows, openMenu, triggersOf } from './menu.js';
import { findEffort, findModel } from './model.js';

/** The picker can mount after the editor. */
const PICKER_DEADLINE_MS = 3000;

/** Gives the choices on failure. A click counts only once the reopened menu shows its row as checked. */
async function pickRow(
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

function pickModel(view: View, model: string): Promise<string[] | undefined> {
  return pickRow(
    view,
    (mustBeLive) => modelRows(view, mustBeLive),
    (labels) => findModel(labels, model),
  );
}

function pickEffort(view: View, effort: string): Promise<string[] | undefined> {
  if (view.css.effortSlider) return slideTo(view, effort);
  return pickRow(
    view,
    async () => inMenu(view, view.css.effortRow),
    (labels) => findEffort(labels, effort),
  );
}

/** All that the closed picker shows of the choice. */
function pickerFace(view: View): string {
  return triggersOf(view)
    .map((trigger) => `${wordsOf(trigger)} ${trigger.getAttribute('data-selected-reasoning-effort')}`)
    .join();
}

export async function choose(view: View | undefined, choice: ModelChoice): ReturnType<Page['choose']> {
  if (!choice.model && !choice.effort) return { isStillChosen: () => true };
  if (view) await until(() => triggersOf(view).length > 0, PICKER_DEADLINE_MS);
  // The model comes first, because it decides which efforts there are.
  for (const [kind, pick] of [
    ['model', pickModel],
    ['effort', pickEffort],
  ] as const) {
    const wanted = choice[kind];
    if (!wanted) continue;
    const choices = view && (await openMenu(view)) ? await pick(view, wanted) : [];
    if (view) await closeMenu(view);
    if (!choices) continue;
    const offer = choices.length > 0 ? `The choices are: ${choices.join(', ')}.` : 'The page offers no choice.';
    return { refusal: trouble(`${kind}_unavailable`, `The ${kind} "${wanted}" cannot be chosen. ${offer}`) };
  }
  const face = view && pickerFace(view);
  return { isStillChosen: () => !!view && pickerFace(view) === face };
}

export async function listModels(view: View): Promise<string[]> {
  if (!(await openMenu(view))) return [];
  const rows = await modelRows(view, false);
  const labels = rows.map((row) => labelOf(row) + (isChosen(row) ? ' (chosen)' : ''));
  await closeMenu(view);
  return labels;
}
