import type { PickerChoices } from '../../../shared/wire/page-reports.js';
import type { View } from '../page/view.js';
import { findModel } from './labels.js';
import { modelRows } from './menu.js';
import type { Option } from './option.js';
import { type Choice, choiceOf, choose, pickRow, watchPicker } from './picker.js';

export const model: Option = {
  async set({ page, wanted: { model: wanted } }) {
    if (!wanted) return;
    await choose(page.view(), 'model', `The model "${wanted}"`, (view) =>
      pickRow(
        (mustBeLive) => modelRows(view, mustBeLive),
        (labels) => findModel(labels, wanted),
      ),
    );
  },
  readBack: ({ page, wanted }) => watchPicker(wanted.model ? page.view() : undefined),
};

/** In the open picker. At a limit, the efforts that are out of reach stand among the models, and have no version. */
export async function modelChoices(view: View): Promise<PickerChoices> {
  const rows = (await modelRows(view, false)).map(choiceOf);
  const isEffort = ({ name, disabled }: Choice): boolean => disabled && !/\d/.test(name);
  return { models: rows.filter((row) => !isEffort(row)), efforts: rows.filter(isEffort) };
}
