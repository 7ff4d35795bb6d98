import { isChosen } from '../page/dom/find.js';
import type { View } from '../page/view.js';
import { findModel } from './labels.js';
import { closeMenu, labelOf, modelRows, openMenu } from './menu.js';
import { pickerOption, pickRow } from './picker.js';

export const model = pickerOption('model', (view, wanted) => {
  const readRows = (mustBeLive: boolean): Promise<HTMLElement[]> => modelRows(view, mustBeLive);
  return pickRow(view, readRows, (labels) => findModel(labels, wanted));
});

export async function listModels(view: View): Promise<string[]> {
  if (!(await openMenu(view))) return [];
  const rows = await modelRows(view, false);
  const labels = rows.map((row) => labelOf(row) + (isChosen(row) ? ' (chosen)' : ''));
  await closeMenu(view);
  return labels;
}
