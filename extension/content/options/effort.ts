import { isEnabled, only } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { findEffort, namesEffort } from './labels.js';
import { GESTURE_DEADLINE_MS, inMenu, pressKey } from './menu.js';
import { pickerOption, pickRow } from './picker.js';

/** A slider names only the step that it is on, so its choices are found by walking it. Gives them on failure. */
async function slideTo(view: View, wanted: string): Promise<string[] | undefined> {
  const slider = (): HTMLElement | undefined => only(inMenu(view, view.css.effortSlider));
  const value = (name: string): number => Number(slider()?.getAttribute(`aria-value${name}`));
  const position = (): number => value('now') - value('min');
  const last = value('max') - value('min');
  const start = position();
  if (!(last >= 0)) return [];
  const labels = Array.from({ length: last + 1 }, () => '');

  const isOnWanted = (): boolean => {
    const thumb = slider();
    const frame = thumb?.closest('[data-model-picker-power-slider]');
    const label = thumb?.getAttribute('aria-valuetext') ?? (frame ? wordsOf(frame) : '');
    labels[position()] = thumb && isEnabled(thumb) ? label || `${position() + 1}` : '';
    return namesEffort(labels[position()] ?? '', wanted);
  };
  /** Stops early where `isThere`, or where the slider will not move, as before a disabled step. */
  const walk = async (target: number, isThere = (): boolean => false): Promise<boolean> => {
    const direction = Math.sign(target - position());
    while (!isThere()) {
      const [thumb, from] = [slider(), position()];
      if (!thumb || (target - from) * direction <= 0) return false;
      pressKey(thumb, direction > 0 ? 'ArrowRight' : 'ArrowLeft');
      if (!(await until(() => (position() - from) * direction > 0, GESTURE_DEADLINE_MS))) return false;
    }
    return true;
  };

  if ((await walk(0, isOnWanted)) || (await walk(last, isOnWanted))) return undefined;
  const step = findEffort(labels, wanted);
  // The account remembers the effort, so a refusal puts it back.
  await walk(step ?? start);
  return position() === step ? undefined : labels.filter(Boolean);
}

export const effort = pickerOption('effort', (view, wanted) => {
  const readRows = async (): Promise<HTMLElement[]> => inMenu(view, view.css.effortRow);
  return view.css.effortSlider
    ? slideTo(view, wanted)
    : pickRow(view, readRows, (labels) => findEffort(labels, wanted));
});
