import { isChosen } from '../page/dom/find.js';
import type { View } from '../page/view.js';
import { findEffort, nearestEffort } from './labels.js';
import { inMenu, labelOf } from './menu.js';
import { type Choice, choiceOf, choose, type Picked, pickRow } from './picker.js';
import { Slider } from './slider.js';

const effortRows = (view: View): HTMLElement[] => inMenu(view, view.css.effortRow);

/** In the open picker, as are the next two. */
export function chosenEffort(view: View): string | undefined {
  const row = effortRows(view).find(isChosen);
  return row ? labelOf(row) : new Slider(view).label();
}

function pickEffort(view: View, wanted: string): Promise<Picked> {
  if (view.css.effortSlider) return new Slider(view).slideTo(wanted);
  return pickRow(
    async () => effortRows(view),
    (labels) => findEffort(labels, wanted),
  );
}

/** A slider's step that cannot be reached has no name. */
export async function effortChoices(view: View): Promise<(Choice | undefined)[]> {
  return view.css.effortSlider ? new Slider(view).steps() : effortRows(view).map(choiceOf);
}

/** True if that changed the picker, as is the next. */
export function chooseEffort(view: View | undefined, wanted: string): Promise<boolean> {
  return choose(view, 'effort', `The effort "${wanted}"`, (view) => pickEffort(view, wanted));
}

/** Where the model or a limit rules that effort out, the nearest one stands in, so that ours is not left in its place. */
export function putEffortBack(view: View, usual: string): Promise<boolean> {
  return choose(view, 'effort', `The account's own effort, "${usual}",`, async () => {
    const picked = await pickEffort(view, usual);
    if (picked.outcome !== 'unavailable') return picked;
    const nearest = nearestEffort(picked.choices, usual);
    return nearest === undefined ? { ...picked, outcome: 'kept' } : pickEffort(view, nearest);
  });
}
