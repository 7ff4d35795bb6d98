// Whether ChatGPT has a prompt that was pressed. Only `absent` allows a second press, and any doubt is `cannot_tell`.
import { hasCode, TabtetherError } from '../../../shared/errors.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Presence } from '../../../shared/wire/page-reports.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import { watchOf } from '../sends/message.js';
import { conversationOf, destinationOf } from '../turns/destination.js';
import { errorOf, OTHER_ACCOUNT } from '../turns/wait.js';
import { type ChatList, isAnothersChat, listBackTo, newestIdsFirst, reachesBackTo } from './chat-list.js';
import type { Evidence } from './evidence.js';
import { NEWEST_CHATS, type Search } from './search.js';

const MOST_CHATS_READ = 20;
/** How far the server's clock may be behind this machine's. */
const CLOCK_SKEW_MS = 10 * 60_000;

const ABSENT: Presence = { outcome: 'absent' };
const cannotTell = (why: string): Presence => ({ outcome: 'cannot_tell', why });
const UNREAD = cannotTell('Not every chat since the press could be read, so one may hold it.');

/** Another account's list and chats say nothing of this turn. */
function refuseOtherAccount({ fingerprint }: TurnRecord, { tab }: Binding): void {
  const shown = tab?.document?.fingerprint;
  if (fingerprint && shown && shown !== fingerprint) throw TabtetherError.from(errorOf(OTHER_ACCOUNT));
}

export class Absence {
  constructor(
    private readonly journal: Journal,
    private readonly search: Search,
    private readonly evidence: Evidence,
  ) {}

  async check(turn: TurnRecord, provider: Provider): Promise<Presence> {
    const presence = await this.inDestination(turn, provider);
    // An open page may have reported the message meanwhile.
    return this.journal.turns.get(turn.key).confirmedAt === undefined ? presence : { outcome: 'found' };
  }

  private inDestination(turn: TurnRecord, provider: Provider): Presence | Promise<Presence> {
    const conversation = conversationOf(turn);
    const noLoad = cannotTell('No load can show what its chat holds.');
    switch (destinationOf(turn).kind) {
      case 'conversation':
        return conversation ? this.inConversation(turn, provider, conversation) : noLoad;
      case 'new_chat':
        return this.amongNewChats(turn, provider);
      case 'new_temporary_chat':
        return turn.refused ? ABSENT : noLoad;
      case 'temporary_follow_up':
      case 'steer':
        return noLoad;
    }
  }

  private inConversation(turn: TurnRecord, provider: Provider, conversation: Identity): Promise<Presence> {
    return this.search.inConversation(turn, provider, conversation, true, async (page, isFresh) => {
      if (!isFresh) throw new TabtetherError('provider_busy', 'Another turn is using the conversation.');
      return this.inPage(turn, page, conversation);
    });
  }

  private async amongNewChats(turn: TurnRecord, provider: Provider): Promise<Presence> {
    const { refused, permit, request } = turn;
    if (!request.marker) return refused ? ABSENT : cannotTell('Without a marker, it cannot be told from others.');
    // The pressing page goes on showing a bubble that the server has refused.
    const open = await this.search.inOpenTabs(turn);
    if (open.some(({ binding }) => binding?.documentId !== permit?.documentId)) return { outcome: 'found' };

    const since = (turn.sentAt ?? 0) - CLOCK_SKEW_MS;
    const lastShown = this.search.shownInOwnTab(turn, provider);
    const lists = await this.listsSince(turn, provider, since);
    const recent = lists.flatMap(({ chats }) => chats).filter(({ updatedAt = '' }) => !(Date.parse(updatedAt) < since));
    const ids = [...new Set([...lastShown, ...newestIdsFirst(recent)])];
    const candidates = ids.filter((id) => !isAnothersChat(this.journal, turn, id));

    // A refused prompt was not stored, so the look is only for a person's own Retry, among the newest chats.
    const read = candidates.slice(0, refused ? NEWEST_CHATS : MOST_CHATS_READ);
    const isListWhole = lists.length > 0 && lists.every((list) => reachesBackTo(list, since));
    let presence = isListWhole && read.length === candidates.length ? ABSENT : UNREAD;
    for (const id of read) {
      const inChat = await this.search.inChat(turn, provider, id, (page, chat) => this.inPage(turn, page, chat));
      if (inChat?.outcome === 'found') return inChat;
      if (inChat?.outcome !== 'absent') presence = inChat ?? UNREAD;
    }
    return refused ? ABSENT : presence;
  }

  /** Empty if ChatGPT does not give the list. */
  private async listsSince(turn: TurnRecord, provider: Provider, since: number): Promise<ChatList[]> {
    const list = (): Promise<ChatList> =>
      this.search.inList(turn, provider, (page, identity) => {
        refuseOtherAccount(turn, page);
        return turn.refused
          ? page.run({ kind: 'list_chats', identity })
          : listBackTo(page, identity, since, () => this.search.awaitLoad(provider));
      });
    try {
      const first = await list();
      // A chat that moves in the list between two of its pages can be on neither.
      return first.isPaged ? [first, await list()] : [first];
    } catch (error) {
      if (hasCode(error, 'list_unavailable')) return [];
      throw error;
    }
  }

  private async inPage(turn: TurnRecord, page: Binding, identity: Identity): Promise<Presence> {
    const conversationId = 'conversationId' in identity ? identity.conversationId : undefined;
    const watch = { ...watchOf(this.journal, turn), conversationId };
    const { sighting, presence } = await page.run({ kind: 'search', identity, watch });
    this.evidence.apply(page.provider, sighting, { isAsked: true });
    return presence;
  }
}
