import { placeOf } from '../../../shared/place.js';
import { isChosen, only } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import type { Option, Setting } from './option.js';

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

/** Absent when the page has no Chat/Work switch. */
export function modeOf(view: View | undefined): Mode | undefined {
  return (['work', 'chat'] as const).find((mode) => {
    const toggle = view && toggleFor(view, mode);
    return toggle && isChosen(toggle);
  });
}

const wantedMode = ({ wanted }: Setting): Mode => (wanted.work ? 'work' : 'chat');
const isRight = (setting: Setting): boolean =>
  !setting.isNewChat || (modeOf(setting.page.view()) ?? 'chat') === wantedMode(setting);

function check(setting: Setting): void {
  if (!isRight(setting)) refuse('work_mode', `The page did not switch to ${setting.wanted.work ? 'Work' : 'Chat'}.`);
}

export const mode: Option = {
  async set(setting) {
    const view = setting.page.view();
    if (isRight(setting) || !view || !modeOf(view)) return check(setting);
    toggleFor(view, wantedMode(setting))?.click();
    await until(() => isRight(setting) && setting.page.composer(), SWITCH_DEADLINE_MS);
    check(setting);
  },
  readBack: (setting) => () => check(setting),
};
