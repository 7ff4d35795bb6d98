// The Free plan has no picker. Its one choice is a Think button, which stands for two efforts.

import { formOf, pickerTriggers } from '../page/controls.js';
import { isChosen, isEnabled, only, shown } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { GESTURE_DEADLINE_MS } from './gestures.js';
import { namesEffort } from './labels.js';
import type { Choice, Picked } from './picked.js';

const THINK = /think|denk|pens|raison|réfl|дума|思考|考え|생각/i;

export function thinkButton(view: View): HTMLElement | undefined {
  if (pickerTriggers(view).length > 0) return undefined;
  return only(
    shown(formOf(view), 'button[aria-pressed]').filter((one) => THINK.test(`${one.ariaLabel} ${wordsOf(one)}`)),
  );
}

export function thinkChoices(button: HTMLElement): Choice[] {
  const isOn = isChosen(button);
  return [
    { name: 'Instant', chosen: !isOn, disabled: false },
    { name: 'Think', chosen: isOn, disabled: !isEnabled(button) },
  ];
}

export async function pickThink(view: View, button: HTMLElement, wanted: string): Promise<Picked> {
  const steps = thinkChoices(button);
  const choices = steps.filter(({ disabled }) => !disabled).map(({ name }) => name);
  const isThink = THINK.test(wanted) || namesEffort('Medium', wanted);
  const step = isThink ? steps[1] : steps.find(({ name }) => namesEffort(name, wanted));
  if (!step || step.disabled) return { outcome: 'unavailable', choices };
  if (step.chosen) return { outcome: 'kept', choices };
  button.click();
  await until(() => isChosen(thinkButton(view) ?? button) === isThink, GESTURE_DEADLINE_MS);
  return { outcome: 'changed', choices };
}
