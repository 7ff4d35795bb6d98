import type { Identity } from '../../../shared/wire/identity.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { close, open, type Popup } from '../options/gestures.js';
import { inMenu, triggersOf } from '../options/menu.js';
import { all, isEnabled, isInside, only } from '../page/dom/find.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { checkChat } from './describe.js';
import { shownRows, wholeRow, withSidebar } from './sidebar.js';
import { says } from './words.js';

const MENU_WAIT_MS = 2000;
/** A button can be there before its handler, and a row can move while its menu opens. */
const MAX_OPENINGS = 2;

type Act = 'rename' | 'archive';
/** Given the way to click the menu's row, which it must use before it waits for anything. */
type Perform = (click: () => void) => Promise<void>;

/** One conversation on show in a known layout. */
export class ChatMenu {
  readonly view: View;
  readonly conversationId: string;

  constructor(
    private readonly witnesses: Witnesses,
    private readonly identity: Identity,
  ) {
    this.conversationId = checkChat(witnesses, identity);
    this.view = witnesses.page.view() ?? refuse('layout_unknown', "The page's layout is not one that tabtether knows.");
  }

  /** The header's menu comes first, since it is this chat's however the sidebar moves. */
  async choose(act: Act, perform: Perform): Promise<void> {
    const by = (trigger: () => HTMLElement | undefined): Promise<boolean> => this.through(trigger, act, perform);
    const byRow = async () => !!(await until(this.rowTrigger, MENU_WAIT_MS)) && by(this.rowTrigger);
    await until(() => this.headerTrigger() ?? this.rowTrigger(), MENU_WAIT_MS);
    if ((await by(this.headerTrigger)) || (await withSidebar(this.view, byRow))) return;
    refuse('change_failed', `The page has no menu for this chat with a row that is known to ${act} it.`);
  }

  private headerTrigger = (): HTMLElement | undefined => {
    const { view } = this;
    // Its label is translated. Then it is the header's only menu besides the model picker.
    const others = outsideTurns(view, 'header [aria-haspopup="menu"]').filter(
      (button) => !triggersOf(view).includes(button) && !isInside(button, 'nav,aside'),
    );
    return only(outsideTurns(view, view.site.chatMenu)) ?? only(others);
  };

  private rowTrigger = (): HTMLElement | undefined => {
    const row = shownRows(this.view).find(({ conversationId }) => conversationId === this.conversationId);
    return row && only(all(wholeRow(this.view, row), this.view.site.chatRowMenu));
  };

  private async through(findTrigger: () => HTMLElement | undefined, act: Act, perform: Perform): Promise<boolean> {
    const { view } = this;
    const rows = (): HTMLElement[] => inMenu(view, '[role="menuitem"]');
    for (let openings = 0; openings < MAX_OPENINGS; openings++) {
      const trigger = findTrigger();
      if (!trigger) return false;
      const menu: Popup = { view, trigger: () => trigger, isOpen: () => rows().length > 0 };
      // A menu that is open already could be any chat's.
      await close(menu);
      if (menu.isOpen() || findTrigger() !== trigger || !(await open(menu))) continue;

      // From here to the click is one synchronous task. A list that reorders can give its elements to other chats.
      const isExpanded = trigger.closest('[aria-haspopup]')?.ariaExpanded !== 'false';
      const isOurs = findTrigger() === trigger && isExpanded && this.witnesses.sendsTo(this.identity);
      const row = isOurs ? this.rowFor(act, rows()) : undefined;
      if (row) {
        await perform(() => row.click()).finally(() => close(menu));
        return true;
      }
      await close(menu);
      checkChat(this.witnesses, this.identity);
      if (isOurs) return false;
    }
    return false;
  }

  private rowFor(act: Act, rows: HTMLElement[]): HTMLElement | undefined {
    const { site } = this.view;
    const harmless = rows.filter((row) => isEnabled(row) && !row.matches(site.deleteItem));
    return only(harmless.filter((row) => row.matches(site[`${act}Item`]) || says(row, act)));
  }
}
