import type { PickerChoices } from '../../../shared/wire/page-reports.js';
import { putCaretAtStart } from '../page/composer/editor.js';
import { type Pill, pillsOf } from '../page/composer/pills.js';
import { isUploadRow, toolCalled } from '../page/composer/tool-names.js';
import { controls, formOf } from '../page/controls.js';
import { all, isEnabled, only, outermost, shown } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { close, GESTURE_DEADLINE_MS, open, type Popup, point } from './gestures.js';

/** The button can mount after the editor, and the apps' rows after the first ones. */
const ROWS_DEADLINE_MS = 2000;
/** The page asks the server for its tools when the menu first opens. */
const TOOLS_DEADLINE_MS = 10_000;
const SUBMENU = '[aria-haspopup],[data-has-submenu]';

/** A tool or an app that a turn asks for. */
export interface Addition {
  /** For a person: `The tool "search"`. */
  what: string;
  isRow(title: string): boolean;
  isPill(pill: Pill): boolean;
}

const rowsOf = (view: View): HTMLElement[] => outermost(outsideTurns(view, view.site.plusRow));

/** A row's title and its description run together in its text. */
function titleOf(row: Element): string {
  const hasOwnText = ({ childNodes }: Element): boolean =>
    [...childNodes].some((node) => node instanceof Text && node.data.trim());
  const part = [row, ...all(row, '*')].find(
    (one) => hasOwnText(one) && !one.closest('svg,[aria-hidden="true"],.sr-only'),
  );
  return part ? wordsOf(part, '*') : wordsOf(row);
}

function plusMenu(view: View): Popup {
  const trigger = () => only(shown(formOf(view), view.site.plusButton));
  return { view, trigger, isOpen: () => rowsOf(view).length > 0, body: () => rowsOf(view)[0] };
}

async function activate(view: View, row: HTMLElement): Promise<void> {
  const pills = (): string =>
    pillsOf(view)
      .map(({ name }) => name)
      .join();
  const before = pills();
  const hasPill = (): boolean => pills() !== before;
  row.click();
  if (!(await until(hasPill, GESTURE_DEADLINE_MS)) && rowsOf(view).includes(row)) {
    // A list that keeps the editor's focus may act on the press instead.
    point(row, ['pointerdown', 'mousedown', 'pointerup', 'mouseup']);
    await until(hasPill, GESTURE_DEADLINE_MS);
  }
}

/** Gives the titles of the rows that could be chosen. */
async function clickRow(view: View, { isRow }: Addition): Promise<string[]> {
  const titles = new Set<string>();
  const find = (): HTMLElement | undefined => {
    const live = rowsOf(view).filter((row) => isEnabled(row) && !row.matches(SUBMENU));
    for (const row of live) titles.add(titleOf(row));
    return live.find((row) => isRow(titleOf(row)));
  };
  for (const submenu of rowsOf(view).filter((row) => row.matches(SUBMENU))) {
    if (find()) break;
    submenu.click();
    await until(find, GESTURE_DEADLINE_MS);
  }
  await until(() => find() || [...titles].some(toolCalled), TOOLS_DEADLINE_MS);
  const row = await until(find, ROWS_DEADLINE_MS);
  if (row) await activate(view, row);
  return [...titles].filter(Boolean);
}

/** What the menu offers. Nothing in it is chosen. */
export async function readPlusMenu(view: View): Promise<Pick<PickerChoices, 'tools' | 'apps'>> {
  const menu = plusMenu(view);
  if (!(await until(menu.trigger, ROWS_DEADLINE_MS)) || !(await open(menu))) return {};
  const titles = await clickRow(view, { what: '', isRow: () => false, isPill: () => false });
  await close(menu);
  return {
    tools: [...new Set(titles.flatMap((title) => toolCalled(title) ?? []))],
    apps: titles.filter((title) => !toolCalled(title) && !isUploadRow(title)),
  };
}

/** The text must be in the editor already, since writing it takes a pill away. */
export async function add(view: View | undefined, addition: Addition): Promise<void> {
  const isAdded = (): boolean => pillsOf(view).some(addition.isPill);
  if (isAdded()) return;
  let titles: string[] = [];
  const menu = view && plusMenu(view);
  if (menu && (await until(menu.trigger, ROWS_DEADLINE_MS))) {
    controls(menu.view, 'editor').forEach(putCaretAtStart);
    if (await open(menu)) titles = await clickRow(menu.view, addition);
    await close(menu);
  }
  const offer = titles.length > 0 ? `The choices are: ${titles.join(', ')}.` : 'The page offers no choice.';
  if (!isAdded()) refuse('tool_unavailable', `${addition.what} cannot be chosen. ${offer}`);
}
