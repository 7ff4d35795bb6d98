import type { EffortChange } from '../../../shared/wire/provider/command-parts.js';
import { isChosen } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import type { Page } from '../page/page.js';
import type { View } from '../page/view.js';
import { findEffort, isEffortName } from './labels.js';
import { inMenu, labelOf, triggersOf } from './menu.js';
import type { Option, Setting } from './option.js';
import { type Choice, choiceOf, choose, hasPicker, inPicker, type Picked, pickRow, watchPicker } from './picker.js';
import { Slider } from './slider.js';

/** The last change made in each document. The broker knows only the account's last, which may be another tab's. */
const changes = new WeakMap<Page, EffortChange & { isTold?: boolean }>();

/** Gives each change once. One that `prepare` has made goes with the next dispatch. */
export function takeEffortChange(page: Page): EffortChange | undefined {
  const change = changes.get(page);
  if (!change || change.isTold) return undefined;
  change.isTold = true;
  return { usual: change.usual, ours: change.ours };
}

const knownChanges = ({ page, wanted }: Setting): EffortChange[] =>
  [changes.get(page), wanted.undoEffort].flatMap((change) => (change && change.usual !== change.ours ? change : []));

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

async function setEffort(setting: Setting, wanted: string): Promise<void> {
  const { page } = setting;
  let before: string | undefined;
  await choose(page.view(), 'effort', `The effort "${wanted}"`, async (view) => {
    const ours = chosenEffort(view);
    before ??= ours;
    const picked = await pickEffort(view, wanted);
    if (picked.outcome === 'kept' && before && ours && ours !== before) {
      const earlier = knownChanges(setting).find((change) => change.ours === before);
      changes.set(page, { usual: earlier?.usual ?? before, ours });
    }
    return picked;
  });
}

/** The closed picker often names the effort, which saves opening it. */
function showsAnother(view: View, { usual, ours }: EffortChange): boolean {
  const face = triggersOf(view).map((trigger) => wordsOf(trigger));
  const names = (label: string): boolean => face.some((words) => words.includes(label));
  return !names(ours) && (names(usual) || face.flatMap((words) => words.split(' ')).some(isEffortName));
}

async function undo(setting: Setting): Promise<void> {
  const [known, view] = [knownChanges(setting), setting.page.view()];
  if (known.length === 0 || !view || !(await hasPicker(view))) return;
  const isAnother = known.every((change) => showsAnother(view, change));
  const shown = isAnother ? undefined : await inPicker(view, async () => chosenEffort(view));
  // Any other effort is one that the person has chosen since.
  const change = known.find(({ ours }) => ours === shown);
  if (change) await putEffortBack(view, change.usual);
  changes.delete(setting.page);
}

export const effort: Option = {
  set: (setting) => (setting.wanted.effort ? setEffort(setting, setting.wanted.effort) : undo(setting)),
  readBack: ({ page, wanted }) => watchPicker(wanted.effort || wanted.undoEffort ? page.view() : undefined),
};
