import type { ListedConversation } from '../../wire.js';
import type { Chat } from '../chat.js';
import type { Composer } from '../composer/composer.js';
import type { Picker } from '../composer/picker.js';
import type { Exchange, Reply } from '../exchange.js';
import type { ChatList } from '../sidebar/chat-list.js';
import type { ChatMenu } from '../sidebar/chat-menu.js';
import type { Attributes, Child, VNode } from '../vnode.js';

export interface Navigation {
  list: ChatList;
  chatMenu: ChatMenu;
  projectConversations: ListedConversation[];
  go(path: string): void;
}

export interface PageParts {
  chat: Chat;
  composer: Composer;
  picker: Picker;
  navigation: Navigation;
  active: boolean;
  turns: Child;
  scrollHandlers: Attributes;
}

export interface ExchangeParts {
  chat: Chat;
  exchange: Exchange;
  reply: Reply;
  /** Its place among the exchanges loaded so far, which shifts as older ones arrive. */
  index: number;
}

/** One generation of the site's markup. */
export interface Layout {
  /** The scroller is `column-reverse`, so its offsets are negative. */
  reversed: boolean;
  needsWheel: boolean;
  page(parts: PageParts): VNode;
  exchange(parts: ExchangeParts): Child;
  /** What stands in for exchanges that are not mounted. */
  spacer(key: string, exchanges: Exchange[], heightOfEach: number): Child;
  sidebar(navigation: Navigation): Child;
  menu(picker: Picker): Child;
}
