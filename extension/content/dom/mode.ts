import { placeOf } from '../../../shared/place.js';
import { isChosen, only } from './find.js';
import { until } from './until.js';
import { outsideTurns, type View } from './view.js';

type Mode = 'chat' | 'work';
const SWITCH_DEADLINE_MS = 3000;

function toggleFor(view: View, mode: Mode): HTMLElement | undefined {
  // Only a new chat has the switch; a pair of toggles elsewhere is something else.
  if (placeOf(location.href).kind === 'conversation') return undefined;
  return only(outsideTurns(view, view.css[`${mode}Mode`]));
}

export function modeOf(view: View): Mode | undefined {
  return (['work', 'chat'] as const).find((mode) => {
    const toggle = toggleFor(view, mode);
    return toggle && isChosen(toggle);
  });
}

export async function setMode(view: View, mode: Mode): Promise<void> {
  const toggle = toggleFor(view, mode);
  if (!toggle || isChosen(toggle)) return;
  toggle.click();
  await until(() => modeOf(view) === mode, SWITCH_DEADLINE_MS);
}
