import type { ListedConversation } from '../../wire.js';
import type { Chat } from '../chat.js';
import { inFrame } from '../drawing.js';
import { showToast } from '../features/toast.js';
import { t } from '../labels.js';
import { api, invalidate, isClassic, isGated, logPress, pass, settings } from '../runtime.js';
import type { Attributes } from '../vnode.js';
import type { ChatList } from './chat-list.js';

export interface Subject {
  id: string;
  title: string;
}

/** A button that opens the menu. Its subject is asked for late, since a recycled row may show another chat by then. */
export interface Opener {
  id: string;
  subject(): Subject | undefined;
}

/** The menu of a sidebar row or of the header, and what its items do. */
export class ChatMenu {
  opener: Opener | undefined;
  form: (Subject & { kind: 'rename' | 'delete'; inRow: boolean }) | undefined;
  #hasHandlers = !isGated('menuHandlers');

  constructor(
    readonly list: ChatList,
    readonly page: { chat(): Chat | undefined; leave(): void },
  ) {
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
    document.addEventListener('pointerdown', ({ target }) => {
      if (!(target instanceof Element && target.closest('[role=menu], [role=dialog], [aria-haspopup=menu], input')))
        this.close();
    });
    void pass('menuHandlers').then(() => {
      this.#hasHandlers = true;
    });
  }

  get isOpen(): boolean {
    return Boolean(this.opener ?? this.form);
  }

  close(): void {
    if (this.isOpen) invalidate();
    this.opener = undefined;
    this.form = undefined;
  }

  openerAttributes(opener: Opener): Attributes {
    const isOpen = this.opener?.id === opener.id;
    const toggle = async () => {
      if (!this.#hasHandlers) return;
      this.close();
      if (isOpen) return;
      logPress('chatMenu');
      await pass('chatMenu');
      inFrame(() => {
        this.opener = opener;
        invalidate();
      });
    };
    return {
      id: opener.id,
      'aria-haspopup': 'menu',
      'aria-expanded': String(isOpen),
      'aria-controls': isOpen && `${opener.id}-menu`,
      'data-state': isOpen ? 'open' : 'closed',
      onpointerdown: ({ button }: MouseEvent) => void (button === 0 && toggle()),
      onkeydown: ({ key }: KeyboardEvent) => void (['Enter', ' ', 'ArrowDown'].includes(key) && toggle()),
      onclick: (event: Event) => {
        event.preventDefault();
        event.stopPropagation();
      },
    };
  }

  choose(kind: 'rename' | 'archive' | 'pin' | 'delete'): void {
    logPress(kind);
    const subject = this.opener?.subject();
    const inRow = isClassic && kind === 'rename' && this.opener?.id !== 'radix-header';
    this.close();
    if (!subject) return;
    if (kind === 'archive') void this.#remove(subject.id, `conversation/${subject.id}`, 'PATCH', { is_archived: true });
    else if (kind === 'pin') void this.#change(subject.id, `conversation/${subject.id}`, 'PATCH', { is_starred: true });
    else this.form = { id: subject.id, title: subject.title, kind, inRow };
  }

  submit(): void {
    if (!this.form) return;
    const { id, kind } = this.form;
    const title = this.form.title.trim();
    this.close();
    const path = isClassic ? `conversation/${id}` : `conversation/id/${id}`;
    if (kind === 'delete')
      void (isClassic ? this.#remove(id, path, 'PATCH', { is_visible: false }) : this.#remove(id, path, 'DELETE'));
    else if (title) void this.#change(id, isClassic ? path : `${path}/rename`, isClassic ? 'PATCH' : 'POST', { title });
  }

  async #request(path: string, method: string, body?: object): Promise<boolean> {
    const [sent] = await Promise.allSettled([api(path, body, { method })]);
    if (sent.status === 'fulfilled') await sent.value.text();
    if (sent.status === 'fulfilled' && sent.value.ok) return true;
    showToast(t('Something went wrong'));
    await this.list.refresh();
    return false;
  }

  /** The row changes before the server has answered. */
  async #change(id: string, path: string, method: string, fields: Partial<ListedConversation>): Promise<void> {
    this.list.change(id, fields);
    const chat = (await this.#request(path, method, fields)) ? this.page.chat() : undefined;
    if (!fields.title || chat?.id !== id) return;
    chat.title = fields.title;
    document.title = fields.title;
  }

  async #remove(id: string, path: string, method: string, body?: object): Promise<void> {
    this.list.remove(id);
    if ((await this.#request(path, method, body)) && this.page.chat()?.id === id) this.page.leave();
  }

  get items(): ('Rename' | 'Archive')[] {
    return (['Rename', 'Archive'] as const).filter((item) => !settings.missingMenuItems.includes(item));
  }
}
