import type { EffortChange } from '../../../shared/wire/command-parts.js';
import { isChosen } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import type { Page } from '../page/page.js';
import type { View } from '../page/view.js';
import { findEffort, isEffortName } from './labels.js';
import { inMenu, labelOf, triggersOf } from './menu.js';
import type { Option, Setting } from './option.js';
import { type Choice, choiceOf, choose, hasPicker, inPicker, type Picked, pickRow, watchPicker } from './picker.js';
import { Slider } from './slider.js';

/** What the broker has not been told yet. A change that `prepare` makes goes with the next dispatch. */
const untold = new WeakMap<Page, EffortChange>();

export function takeEffortChange(page: Page): EffortChange | undefined {
  const change = untold.get(page);
  untold.delete(page);
  return change;
}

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

export function putEffortBack(view: View, usual: string): Promise<void> {
  return choose(view, 'effort', `The account's own effort, "${usual}",`, () => pickEffort(view, usual));
}

async function setEffort({ page, wanted: { undoEffort } }: Setting, wanted: string): Promise<void> {
  const earlier = untold.get(page) ?? undoEffort;
  let before: string | undefined;
  await choose(page.view(), 'effort', `The effort "${wanted}"`, async (view) => {
    const ours = chosenEffort(view);
    before ??= ours;
    const picked = await pickEffort(view, wanted);
    if (picked.outcome === 'kept' && before && ours && ours !== before)
      untold.set(page, { usual: earlier?.ours === before ? earlier.usual : before, ours });
    return picked;
  });
}

/** The closed picker often names the effort, which saves opening it. */
function showsAnother(view: View, { usual, ours }: EffortChange): boolean {
  const face = triggersOf(view).map((trigger) => wordsOf(trigger));
  const names = (label: string): boolean => face.some((words) => words.includes(label));
  return !names(ours) && (names(usual) || face.flatMap((words) => words.split(' ')).some(isEffortName));
}

async function undo({ page, wanted }: Setting): Promise<void> {
  const change = untold.get(page) ?? wanted.undoEffort;
  const view = page.view();
  if (!change || change.usual === change.ours || !view || !(await hasPicker(view)) || showsAnother(view, change))
    return;
  // Any other effort is one that the person has chosen since.
  if ((await inPicker(view, async () => chosenEffort(view))) === change.ours) await putEffortBack(view, change.usual);
  untold.delete(page);
}

export const effort: Option = {
  set: (setting) => (setting.wanted.effort ? setEffort(setting, setting.wanted.effort) : undo(setting)),
  readBack: ({ page, wanted }) => watchPicker(wanted.effort || wanted.undoEffort ? page.view() : undefined),
};
