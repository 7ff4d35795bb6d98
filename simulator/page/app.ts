import { type ListedConversation, type ListPage, makeMessage } from '../wire.js';
import { Chat } from './chat.js';
import { Composer } from './composer/composer.js';
import { Picker } from './composer/picker.js';
import { createExchange, groupExchanges } from './exchange.js';
import { decide, waitingCard } from './features/approval.js';
import { Download } from './features/downloads.js';
import { closePreview, filePreview } from './features/files.js';
import { toast } from './features/toast.js';
import { toolRows } from './features/tool-rows.js';
import { dialog } from './layouts/dialogs.js';
import type { Layout, Navigation } from './layouts/layout.js';
import { onConversationUpdate, onTurnComplete } from './network/socket.js';
import { boot, invalidate, isClassic, settings, signedOut, updateListeners } from './runtime.js';
import { ChatList, fetchJson } from './sidebar/chat-list.js';
import { ChatMenu } from './sidebar/chat-menu.js';
import { chatMenu } from './sidebar/menu-markup.js';
import { Transcript } from './transcript.js';
import { div, patch } from './vdom.js';

interface Page {
  chat: Chat;
  composer: Composer;
  transcript: Transcript;
}

const keptPages = 3;

function chatAt({ pathname, searchParams }: URL): Chat {
  const id = signedOut ? undefined : /\/c\/([^/]+)/.exec(pathname)?.[1];
  const temporary = searchParams.get('temporary-chat') === 'true' && settings.temporaryChats === 'offered';
  return new Chat(id, /^\/g\/(g-p-[0-9a-f]{32})/.exec(pathname)?.[1], temporary);
}

function staleChat(): Chat {
  const message = (role: 'user' | 'assistant', text: string) =>
    makeMessage(crypto.randomUUID(), role, { content: { content_type: 'text', parts: [text] } });
  const answer = message('assistant', 'An answer on a stale page.');
  const chat = new Chat(crypto.randomUUID());
  chat.exchanges.push(
    createExchange(message('user', 'A prompt on a stale page.'), { replies: new Map([[answer.id, answer]]) }),
  );
  return chat;
}

/** Routing and the whole page's render. */
export class App implements Navigation {
  readonly list = new ChatList();
  readonly chatMenu = new ChatMenu(this.list, { chat: () => this.#pages.at(-1)?.chat, leave: () => this.go('/') });
  projectConversations: ListedConversation[] = [];
  /** Shell keeps the pages it has left; the last is the active one. */
  #pages: Page[] = [];
  #framePending = false;
  readonly #picker = new Picker();

  constructor(readonly layout: Layout) {}

  start(): void {
    if (settings.stalePage) this.#mount(staleChat(), '');
    updateListeners.push((update) => this.list.receive(update));
    onConversationUpdate((update) => {
      for (const { chat } of this.#pages) chat.receive(update);
    });
    onTurnComplete(() => void this.list.refresh());
    void this.list.refresh();
    addEventListener('popstate', () => this.#open());
    document.addEventListener('visibilitychange', invalidate);
    document.addEventListener('keydown', (event) => this.#shortcut(event), { capture: true });
    this.#open();
    this.render();
  }

  go(path: string, how: 'pushState' | 'replaceState' = 'pushState'): void {
    history[how](null, '', path);
    this.#open();
  }

  /** Escape stops a turn. While Shell shows an approval card, Escape denies and Enter allows. */
  #shortcut(event: KeyboardEvent): void {
    const { key } = event;
    const { chat, composer } = this.#pages.at(-1) ?? {};
    const menuOpen = this.#picker.isOpen || this.chatMenu.isOpen || composer?.tools.isOpen;
    if (menuOpen || !chat || (key !== 'Escape' && key !== 'Enter')) return;
    if (key === 'Escape' && Download.previewed) closePreview();
    else if (key === 'Escape' && chat.running) chat.stop();
    else if (!isClassic && waitingCard(chat)) {
      event.stopPropagation();
      decide(chat, key === 'Enter' ? 'allow' : 'deny');
    }
  }

  #mount(chat: Chat, prefill: string): Page {
    const page = { chat, composer: new Composer(chat, prefill), transcript: new Transcript(chat, this.layout) };
    this.#pages = [...(isClassic ? [] : this.#pages.slice(1 - keptPages)), page];
    return page;
  }

  #open(): void {
    const url = new URL(location.href);
    if (settings.temporaryChats === 'stripped' && url.searchParams.has('temporary-chat')) {
      url.searchParams.delete('temporary-chat');
      history.replaceState(null, '', url);
    }
    const chat = chatAt(url);
    const query = url.searchParams.get('q');
    const { composer } = this.#mount(chat, query ?? url.searchParams.get('prompt') ?? '');
    chat.onRouteChange = (cause) => this.#followRoute(chat, cause);
    if (chat.id) void chat.load();
    else if (boot.shared) chat.exchanges = groupExchanges(boot.shared);
    if (query) composer.submit('enter');
    void this.#loadProjectChats(chat.id ? undefined : chat.projectId);
    invalidate();
  }

  #followRoute(chat: Chat, cause: 'firstSend' | 'realId' | 'load'): void {
    if (this.#pages.at(-1)?.chat !== chat) return;
    if (cause === 'realId' && settings.newChatLandsOn) this.go(`/c/${settings.newChatLandsOn}`, 'replaceState');
    else if (chat.status === 'unloadable' && settings.bounceOnLoadFailure) this.go('/', 'replaceState');
    else if (chat.status !== 'unloadable') {
      if (chat.path !== location.pathname)
        history[cause === 'firstSend' ? 'pushState' : 'replaceState'](null, '', chat.path);
      document.title = chat.title;
    }
  }

  async #loadProjectChats(projectId?: string): Promise<void> {
    if (signedOut) return;
    const page = projectId ? await fetchJson<ListPage>(`gizmos/${projectId}/conversations`) : undefined;
    this.projectConversations = page?.items ?? [];
    invalidate();
  }

  render(inFrame = false): void {
    const { layout } = this;
    const pages = this.#pages.map(({ chat, composer, transcript }, index) =>
      layout.page({
        chat,
        composer,
        picker: this.#picker,
        navigation: this,
        active: index === this.#pages.length - 1,
        turns: transcript.render(inFrame),
        scrollHandlers: transcript.scrollHandlers,
      }),
    );
    const blocking = dialog();
    const tools = this.#pages.at(-1)?.composer.tools;
    const root = document.getElementById('root') as HTMLElement;
    patch(root, [div({ 'aria-hidden': blocking && 'true' }, layout.sidebar(this), pages)]);
    patch(document.getElementById('portals') as HTMLElement, [
      this.#picker.isOpen && layout.menu(this.#picker),
      tools?.isOpen && toolRows(tools),
      chatMenu(this.chatMenu),
      filePreview(),
      toast(),
      blocking,
    ]);
    if (inFrame) {
      const scroller = [...root.querySelectorAll('.thread-scroll-container, [data-scroll-root]')].at(-1);
      if (scroller) this.#pages.at(-1)?.transcript.keepPosition(scroller);
    } else this.#requestFrame();
  }

  #requestFrame(): void {
    if (this.#framePending) return;
    this.#framePending = true;
    requestAnimationFrame(() => {
      this.#framePending = false;
      this.render(true);
    });
  }
}
