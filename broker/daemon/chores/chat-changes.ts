import { TabtetherError } from '../../../shared/errors.js';
import type { ChatState } from '../../../shared/wire/chat.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Chore } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import type { Binding } from '../providers/binding.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';

export type Change = Extract<Chore, { identity: Identity }>;

const CLIENT = 'tabtether.changes';

/** Where the page cannot show an archive, the site's yes to the request has to do. */
const isMade = ({ kind, title }: Change, chat: ChatState, wasAccepted: boolean): boolean =>
  kind === 'rename' ? chat.title.trim() === title?.trim() : (chat.archived ?? wasAccepted);

/** Renames and archives. Both are safe to repeat, and neither counts until a fresh load shows it. */
export class ChatChanges {
  constructor(
    private readonly accounts: Accounts,
    private readonly targets: Targets,
  ) {}

  async make(change: Change): Promise<ChatState> {
    const { identity, title = '' } = change;
    const wasAccepted = await this.inPage(change, false, async (page) => {
      if (isMade(change, (await page.run({ kind: 'describe_chat', identity })).chat, false)) return false;
      if (change.kind === 'rename') await page.run({ kind: 'rename', identity, title });
      else await page.run({ kind: 'archive', identity });
      return true;
    });
    const chat = await this.readBack(change);
    if (isMade(change, chat, wasAccepted)) return change.kind === 'archive' ? { ...chat, archived: true } : chat;
    throw new TabtetherError(
      'change_failed',
      `A fresh load does not show the ${change.kind === 'rename' ? 'title' : 'archive'}.`,
    );
  }

  /** ChatGPT names a new chat by itself, and may do so after we have. */
  async keepTitle(change: Change): Promise<void> {
    if (!isMade(change, await this.readBack(change), false)) await this.make(change);
  }

  private readBack(change: Change): Promise<ChatState> {
    return this.inPage(
      change,
      true,
      async (page) => (await page.run({ kind: 'describe_chat', identity: change.identity })).chat,
    );
  }

  private inPage<Value>(
    { identity, owner }: Change,
    fresh: boolean,
    work: (page: Binding) => Promise<Value>,
  ): Promise<Value> {
    const purpose = fresh ? ({ to: 'read', earlier: this.targets.freshness.pagesNow() } as const) : undefined;
    const how: Opening = { need: 'read', create: true, ownedOnly: true, clientId: CLIENT, purpose };
    return this.targets.useAny(this.accounts.nameOf(owner) ?? owner.account, identity, how, work);
  }
}
