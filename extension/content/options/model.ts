import type { PickerChoices } from '../../../shared/wire/page-reports.js';
import { isChosen } from '../page/dom/find.js';
import type { View } from '../page/view.js';
import { findModel } from './labels.js';
import { labelOf, modelRows } from './menu.js';
import { type Choice, choiceOf, choose, type Picked, pickRow } from './picker.js';

/** In the open picker, as are the next two. */
export async function chosenModel(view: View): Promise<string | undefined> {
  const row = (await modelRows(view, false)).find(isChosen);
  return row && labelOf(row);
}

function pickModel(view: View, wanted: string): Promise<Picked> {
  return pickRow(
    (mustBeLive) => modelRows(view, mustBeLive),
    (labels) => findModel(labels, wanted),
  );
}

/** At a limit, the efforts that are out of reach stand among the models, and have no version. */
export async function modelChoices(view: View): Promise<PickerChoices> {
  const rows = (await modelRows(view, false)).map(choiceOf);
  const isEffort = ({ name, disabled }: Choice): boolean => disabled && !/\d/.test(name);
  return { models: rows.filter((row) => !isEffort(row)), efforts: rows.filter(isEffort) };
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
