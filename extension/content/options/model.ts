import type { PickerChoices } from '../../../shared/wire/page-reports.js';
import { isChosen, isEnabled, only } from '../page/dom/find.js';
import { textOf } from '../page/dom/text.js';
import type { View } from '../page/view.js';
import { findModel, keyOf } from './labels.js';
import { inMenu, labelOf, modelRows, submenusOf, triggersOf } from './menu.js';
import type { Choice, Picked } from './picked.js';
import { choiceOf, choose, pickRow } from './picker.js';
import { Slider } from './slider.js';

/** In the open picker, as are the next two. */
export async function chosenModel(view: View): Promise<string | undefined> {
  const row = (await modelRows(view, false)).find(isChosen);
  return row && labelOf(row);
}

/** The version with which the picker's own text starts. It is the chosen model's. */
function shownVersion(view: View): string | undefined {
  const texts = [...inMenu(view, view.css.modelList), ...triggersOf(view)].map((part) =>
    textOf(part, { skip: '.sr-only' }),
  );
  const versions = texts.flatMap((text) => /^\s*(?:(?:Chat)?GPT[\s-]?)?(\d+(?:\.\d+)*)/i.exec(text)?.[1] ?? []);
  return new Slider(view).status()?.version ?? versions[0];
}

/** "Latest" has stood for different models, so it is chosen, and then counts only if the picker shows the right version. */
function findLatest(view: View, rows: HTMLElement[], wanted: string): number | undefined {
  const latest = only(rows.filter((row) => isEnabled(row) && !/\d/.test(labelOf(row))));
  if (!latest || !/^\d+(-\d+)*$/.test(keyOf(wanted))) return undefined;
  return !isChosen(latest) || keyOf(shownVersion(view) ?? '') === keyOf(wanted) ? rows.indexOf(latest) : undefined;
}

async function pickModel(view: View, wanted: string): Promise<Picked> {
  const picked = await pickRow(
    (mustBeLive) => modelRows(view, mustBeLive),
    (labels, rows) => findModel(labels, wanted) ?? findLatest(view, rows, wanted),
  );
  return { ...picked, unopened: unopenedIn(view) };
}

/** The names of submenus that did not open. */
const unopenedIn = (view: View): string[] =>
  submenusOf(view).flatMap((item) => (item.ariaExpanded === 'true' ? [] : labelOf(item)));

/** At a limit, the efforts that are out of reach stand among the models, and have no version. */
export async function modelChoices(view: View): Promise<PickerChoices> {
  const rows = (await modelRows(view, false)).map(choiceOf);
  const submenus = unopenedIn(view);
  const isEffort = ({ name, disabled }: Choice): boolean => disabled && !/\d/.test(name);
  return {
    models: rows.filter((row) => !isEffort(row)),
    efforts: rows.filter(isEffort),
    ...(submenus.length > 0 && { submenus }),
  };
}

/** True if that changed the picker, as is the next. */
export function chooseModel(view: View | undefined, wanted: string): Promise<boolean> {
  return choose(view, 'model', `The model "${wanted}"`, (view) => pickModel(view, wanted));
}

/** A model that ChatGPT has withdrawn or capped cannot come back. Refusing for that would block every plain turn. */
export function putModelBack(view: View, usual: string): Promise<boolean> {
  return choose(view, 'model', `The account's own model, "${usual}",`, async () => {
    const picked = await pickModel(view, usual);
    return picked.outcome === 'unavailable' ? { ...picked, outcome: 'kept' } : picked;
  });
}
