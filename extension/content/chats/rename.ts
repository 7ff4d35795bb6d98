import type { Identity } from '../../../shared/wire/identity.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { checkKeysAreSafe, GESTURE_DEADLINE_MS, isEscapeSafe, pressKey } from '../options/gestures.js';
import { isEnabled, only, shown } from '../page/dom/find.js';
import { nextTask, until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { awaitChange } from './await-change.js';
import { ChatMenu } from './chat-menu.js';
import { chatOnPage } from './describe.js';
import { shownRows, wholeRow } from './sidebar.js';
import { says } from './words.js';

const INPUT_WAIT_MS = 2000;

const dialogOf = (input: Element): Element | undefined => input.closest('[role="dialog"],dialog') ?? undefined;

function titleInput(view: View): HTMLInputElement | undefined {
  return only(outsideTurns(view, view.site.titleInput).filter((input) => input instanceof HTMLInputElement));
}

async function type(input: HTMLInputElement, text: string): Promise<void> {
  input.value = text;
  input.dispatchEvent(new InputEvent('input', { bubbles: true, inputType: 'insertText', data: text }));
  await nextTask();
  await nextTask();
}

/** A field in the sidebar stands in its chat's row or in place of it, and the list can reorder under it. */
function isFieldOf({ view, conversationId }: ChatMenu, input: HTMLInputElement): boolean {
  if (titleInput(view) !== input) return false;
  if (dialogOf(input) || input.closest('header')) return true;
  const rows = shownRows(view);
  const holder = rows.find((row) => wholeRow(view, row).contains(input));
  return holder ? holder.conversationId === conversationId : rows.every((row) => row.conversationId !== conversationId);
}

/** A field can save when it loses the focus, so one that cannot be closed gets its first text back. */
async function dismiss(view: View, firstText: string): Promise<void> {
  const input = titleInput(view);
  if (!input) return;
  const cancel = shown(dialogOf(input), 'button').find((button) => says(button, 'cancel'));
  if (cancel) cancel.click();
  else if (isEscapeSafe(view)) pressKey(view, input, 'Escape');
  else await type(input, firstText);
  await until(() => !titleInput(view), GESTURE_DEADLINE_MS);
}

function saveButton(input: Element): HTMLElement | undefined {
  const isSave = (button: Element) =>
    button.matches('[type="submit"]') || says(button, 'save') || says(button, 'rename');
  return only(shown(dialogOf(input), 'button').filter((button) => isSave(button) && isEnabled(button)));
}

export async function rename(witnesses: Witnesses, identity: Identity, title: string): Promise<ResultOf<'rename'>> {
  const menu = new ChatMenu(witnesses, identity);
  const { view, conversationId } = menu;
  const isTitle = (text: string | undefined): boolean =>
    text?.replace(/\s+/g, ' ').trim() === title.replace(/\s+/g, ' ').trim();
  const isAccepted = (): boolean => isTitle(witnesses.stream.details(conversationId)?.title);
  const isShown = (): boolean => isTitle(chatOnPage(witnesses, conversationId).title);
  if (isAccepted() && isShown()) return { kind: 'renamed' };
  checkKeysAreSafe(view);
  if (titleInput(view)) refuse('change_failed', 'Someone is renaming a chat in this tab.');

  await menu.choose('rename', async (click) => {
    click();
    const input = await until(() => titleInput(view), INPUT_WAIT_MS);
    if (!input) refuse('change_failed', 'The page opened no field for the title.');
    const firstText = input.value;
    const checkField = (): void => {
      if (!isFieldOf(menu, input) || !witnesses.sendsTo(identity))
        refuse('change_failed', "The title's field is no longer this chat's.");
    };
    try {
      checkField();
      if (isTitle(firstText)) return;
      await type(input, title);
      // From here to the save is one synchronous task.
      checkField();
      const save = saveButton(input);
      const commit = (): void => (save ? save.click() : pressKey(view, input, 'Enter'));
      await awaitChange(witnesses, { conversationId, isAccepted, isShown }, commit);
    } finally {
      await dismiss(view, firstText);
    }
  });
  return { kind: 'renamed' };
}
