import { placeOf } from '../../../shared/place.js';
import { isChosen, only } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';

type Mode = 'chat' | 'work';
const SWITCH_DEADLINE_MS = 3000;

const saysWork = (toggle: Element): boolean =>
  /^work$/i.test(toggle.getAttribute('data-tpp-toggle-value') ?? wordsOf(toggle));

/** The labels may be translated, so the switch is known by its shape: a group of two toggles, Chat first. */
function toggleFor(view: View, mode: Mode): HTMLElement | undefined {
  // Only a new chat has the switch; a pair of toggles elsewhere is something else.
  if (placeOf(location.href).kind === 'conversation') return undefined;
  const groups = new Map<Element | null, HTMLElement[]>();
  for (const toggle of outsideTurns(view, view.css.modeToggle)) {
    const group = toggle.closest('[role$="group"]');
    groups.set(group, [...(groups.get(group) ?? []), toggle]);
  }
  const pairs = [...groups.values()].filter((toggles) => toggles.length === 2);
  const pair = pairs.find((toggles) => toggles.some(saysWork)) ?? only(pairs);
  const work = pair?.find(saysWork) ?? pair?.[1];
  return mode === 'work' ? work : pair?.find((toggle) => toggle !== work);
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
