import type { View } from '../page/view.js';
import { findEffort, nearestEffort } from './labels.js';
import { effortRows } from './menu.js';
import type { Choice, Picked } from './picked.js';
import { choiceOf, choose, pickRow } from './picker.js';
import { Slider } from './slider.js';
import { pickThink, thinkButton, thinkChoices } from './think.js';

/** In the open picker, as are the next two. */
export async function chosenEffort(view: View): Promise<string | undefined> {
  const think = thinkButton(view);
  const rows = think ? thinkChoices(think) : effortRows(view).map(choiceOf);
  return rows.find(({ chosen }) => chosen)?.name ?? new Slider(view).label();
}

function pickEffort(view: View, wanted: string): Promise<Picked> {
  const think = thinkButton(view);
  if (think) return pickThink(view, think, wanted);
  if (Slider.isIn(view)) return new Slider(view).slideTo(wanted);
  return pickRow(
    async () => effortRows(view),
    (labels) => findEffort(labels, wanted),
  );
}

/** A slider's step that cannot be reached has no name. */
export async function effortChoices(view: View): Promise<(Choice | undefined)[]> {
  const think = thinkButton(view);
  if (think) return thinkChoices(think);
  return Slider.isIn(view) ? new Slider(view).steps() : effortRows(view).map(choiceOf);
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
