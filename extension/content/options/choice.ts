// The model and the effort, set together because a model decides which efforts there are.
// Whichever of the two a turn does not name is set to the person's own.

import type { Swap } from '../../../shared/wire/provider/command-parts.js';
import { wordsOf } from '../page/dom/text.js';
import type { Page } from '../page/page.js';
import type { View } from '../page/view.js';
import { chooseEffort, chosenEffort, putEffortBack } from './effort.js';
import { isEffortName } from './labels.js';
import { triggersOf } from './menu.js';
import { chooseModel, chosenModel, putModelBack } from './model.js';
import type { Option } from './option.js';
import { hasPicker, inPicker, watchPicker } from './picker.js';

export type Labels = Partial<Record<Swap['part'], string>>;

const PARTS = ['model', 'effort'] as const;
const swapsByPage = new WeakMap<Page, Swap[]>();

/** How this page's picker differs from the person's choice. Absent if the last turn had no reason to look. */
export const swapsIn = (page: Page): Swap[] | undefined => swapsByPage.get(page);

/** The closed picker often names the effort, which saves opening it. */
function showsAnother(view: View, { part, usual, ours }: Swap): boolean {
  const face = triggersOf(view).map((trigger) => wordsOf(trigger));
  const names = (label: string): boolean => face.some((words) => words.includes(label));
  const namesAnEffort = names(usual) || face.flatMap((words) => words.split(' ')).some(isEffortName);
  return part === 'effort' && !names(ours) && namesAnEffort;
}

async function readLabels(view: View, withModel: boolean): Promise<Labels> {
  // The effort first: the list of models can cover it.
  const read = async () => ({
    effort: await chosenEffort(view),
    model: withModel ? await chosenModel(view) : undefined,
  });
  return (await inPicker(view, read)) ?? {};
}

/** A label that tabtether has not chosen is the person's own. */
function usualFor(shown: Labels, known: Swap[]): Labels {
  const usual = (part: Swap['part']) => known.find((swap) => swap.part === part && swap.ours === shown[part])?.usual;
  return { model: usual('model') ?? shown.model, effort: usual('effort') ?? shown.effort };
}

/** A part that cannot be read may still show any of the known swaps. */
function swapsBetween(usualLabels: Labels, shown: Labels, known: Swap[]): Swap[] {
  return PARTS.flatMap((part) => {
    const [usual, ours] = [usualLabels[part], shown[part]];
    if (!usual || !ours) return known.filter((swap) => swap.part === part);
    return usual === ours ? [] : [{ part, usual, ours }];
  });
}

/** `told` are the swaps that other pages have made, which this one may have inherited. */
export async function setChoice(page: Page, wanted: Labels, told: Swap[] = []): Promise<void> {
  const [view, own] = [page.view(), swapsIn(page) ?? []];
  const known = [
    ...own,
    ...told.filter(({ part, ours }) => !own.some((one) => one.part === part && one.ours === ours)),
  ];
  const isPlain = !wanted.model && !wanted.effort;
  if (isPlain && known.length === 0) return void swapsByPage.delete(page);
  if (!view || !(await hasPicker(view))) {
    // With no picker, choosing refuses.
    if (wanted.model) await chooseModel(undefined, wanted.model);
    if (wanted.effort) await chooseEffort(undefined, wanted.effort);
    return void swapsByPage.set(page, known);
  }
  if (isPlain && known.every((swap) => showsAnother(view, swap))) return void swapsByPage.set(page, []);

  const withModel = Boolean(wanted.model) || known.some(({ part }) => part === 'model');
  const shown = await readLabels(view, withModel);
  const usual = usualFor(shown, known);
  let isUnchanged = false;
  try {
    let hasNewModel = false;
    let hasNewEffort = false;
    if (wanted.model) hasNewModel = await chooseModel(view, wanted.model);
    else if (usual.model && usual.model !== shown.model) hasNewModel = await putModelBack(view, usual.model);
    // A new model can bring another effort with it.
    const isEffortOff = hasNewModel || usual.effort !== shown.effort;
    if (wanted.effort) hasNewEffort = await chooseEffort(view, wanted.effort);
    else if (usual.effort && isEffortOff) hasNewEffort = await putEffortBack(view, usual.effort);
    isUnchanged = !hasNewModel && !hasNewEffort;
  } finally {
    swapsByPage.set(page, swapsBetween(usual, isUnchanged ? shown : await readLabels(view, withModel), known));
  }
}

export const choice: Option = {
  set: ({ page, wanted }) => setChoice(page, wanted, wanted.swaps),
  readBack: ({ page }) => watchPicker(swapsIn(page) && page.view()),
};
