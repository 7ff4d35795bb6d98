import { pillsOf } from '../page/composer/pills.js';
import { toolCalled } from '../page/composer/tool-names.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { GESTURE_DEADLINE_MS } from './gestures.js';
import { keyOf } from './labels.js';
import type { Setting } from './option.js';
import { type Addition, add } from './plus-menu.js';

function additionsOf({ wanted: { tool, app } }: Setting): Addition[] {
  const additions: Addition[] = [];
  if (tool)
    additions.push({
      what: `The tool "${tool}"`,
      isRow: (title) => toolCalled(title) === tool,
      isPill: (pill) => pill.tool === tool,
    });
  if (app) {
    const isApp = (name: string): boolean => keyOf(name) === keyOf(app);
    additions.push({ what: `The app "${app}"`, isRow: isApp, isPill: ({ name }) => isApp(name) });
  }
  return additions;
}

/** Search and research stay chosen after a send, and a saved draft brings its pill back. */
export function hasStrayPill(setting: Setting): boolean {
  const additions = additionsOf(setting);
  return pillsOf(setting.page.view()).some((pill) => pill.splitsText || !additions.some(({ isPill }) => isPill(pill)));
}

export async function removeChips(view: View | undefined): Promise<void> {
  const chips = () => pillsOf(view).flatMap(({ remover }) => remover ?? []);
  for (const chip of chips()) chip.click();
  await until(() => chips().length === 0, GESTURE_DEADLINE_MS);
}

/** The tool and the app. Unlike the other options they follow the text. Gives the check for the click. */
export async function setTools(setting: Setting): Promise<() => void> {
  const additions = additionsOf(setting);
  for (const addition of additions) await add(setting.page.view(), addition);
  return () => {
    const pills = pillsOf(setting.page.view());
    const missing = additions.find(({ isPill }) => !pills.some(isPill));
    if (missing) refuse('tool_unavailable', `${missing.what} did not stay chosen.`);
    if (hasStrayPill(setting)) refuse('composer_write_unconfirmed', 'The composer has a tool that was not asked for.');
  };
}
