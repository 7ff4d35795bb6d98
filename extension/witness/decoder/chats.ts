import type { Chat } from '../../../shared/wire/chat.js';
import type { WitnessUpdate } from '../../../shared/wire/witness.js';
import { type Fields, fields, records, text } from '../../json.js';
import { ListReach } from './list-reach.js';

const MAX_CHATS = 5000;
const MAX_DETAILS = 100;

interface Details {
  title?: string;
  isArchived?: boolean;
  isDeleted?: boolean;
}

function dateOf(time: unknown): string | undefined {
  const date = new Date(typeof time === 'number' ? time * 1000 : text(time));
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** What a load, or a request to change a conversation, says about it. */
export const detailsIn = ({ title, is_archived, is_visible }: Fields): Details => ({
  ...(typeof title === 'string' && { title }),
  ...(typeof is_archived === 'boolean' && { isArchived: is_archived }),
  ...(is_visible === false && { isDeleted: true }),
});

const PINNED = 'pins';

/** The main list's name is empty. Work's chats and the pinned ones are lists of their own. */
const listNamedBy = (query: URLSearchParams): string =>
  ['conversation_origin', 'is_starred'].map((name) => query.get(name)?.replace('false', '') ?? '').join('');

/** The account's chats as the page's own lists show them, and each loaded conversation's title and archive flag. */
export class Chats {
  readonly #chats = new Map<string, { chat: Chat; list: string; at: number }>();
  readonly #details = new Map<string, Details & { at: number }>();
  readonly #reach = new ListReach();
  #hasMainList = false;
  #clock = 0;
  #hasNewChats = false;
  #hasNewDetails = false;

  /** Orders requests and changes, so that a slow response does not undo a later change. */
  now(): number {
    return ++this.#clock;
  }

  note(id: string, details: Details, at = this.now()): void {
    const old = this.#details.get(id);
    if (Object.keys(details).length === 0 || (old && old.at > at)) return;
    this.#details.delete(id);
    this.#details.set(id, { ...old, ...details, at });
    if (this.#details.size > MAX_DETAILS) this.#details.delete(text(this.#details.keys().next().value));
    this.#hasNewDetails = true;
    const listed = this.#chats.get(id);
    if (!listed || listed.at > at) return;
    if (details.isArchived || details.isDeleted) this.#chats.delete(id);
    listed.chat.title = details.title ?? listed.chat.title;
    this.#hasNewChats = true;
  }

  /** The page has asked for a list. Gives what takes the response. */
  expectList(path: string, query: URLSearchParams): (body: unknown) => void {
    const at = this.now();
    if (path === 'conversations') {
      if (query.get('is_archived') !== 'true') this.#reach.expect(listNamedBy(query));
      return (body) => this.takePage(query, fields(body), at);
    }
    if (path !== PINNED) return (body) => this.takeOther(body, at);
    this.#reach.expect(PINNED);
    return (body) => {
      this.#reach.note(PINNED, { end: 0, hasMore: false, oldestAt: 0 });
      this.takeOther(body, at);
    };
  }

  /** One page of the sidebar's list, which was asked for `at` that time. */
  private takePage(query: URLSearchParams, body: Fields, at: number): void {
    if (!Array.isArray(body.items)) return;
    const items = records(body.items);
    if (query.get('is_archived') === 'true') {
      this.take(
        items.map((item) => ({ ...item, is_archived: true })),
        at,
      );
      return;
    }
    const list = listNamedBy(query);
    const offset = Number(query.get('offset')) || 0;
    const end = offset + items.length;
    const isFull = items.length >= (Number(query.get('limit')) || 1);
    const hasMore = items.length > 0 && (typeof body.total === 'number' ? end < body.total : isFull);
    // A list that includes pinned chats may put them out of order.
    const oldestAt = Date.parse(dateOf(items.findLast((item) => !item.is_starred)?.update_time) ?? '');
    this.#reach.note(list, { end, hasMore, oldestAt });
    // What a fresh first page lacks within its own span of time has gone.
    const oldest = hasMore ? dateOf(items.at(-1)?.update_time) : '';
    if (offset === 0 && oldest !== undefined)
      for (const [id, old] of this.#chats)
        if (old.list === list && old.at < at && (!hasMore || text(old.chat.updatedAt) > oldest)) this.#chats.delete(id);
    this.#hasMainList ||= list === '' && offset === 0;
    this.take(items, at, list);
  }

  /** The list of pinned chats or of a project's, whose rows may each wrap a chat or hold several. */
  private takeOther(body: unknown, at: number): void {
    const rows = records(fields(body).items ?? body).flatMap((row) =>
      row.conversations ? records(fields(row.conversations).items) : [fields(row.item ?? row.conversation ?? row)],
    );
    this.take(
      rows.filter((row) => typeof row.title === 'string' && !text(row.id).startsWith('g-')),
      at,
    );
  }

  take(items: Fields[], at: number, list = 'other'): void {
    for (const item of items) {
      const conversationId = text(item.id ?? item.conversation_id);
      const known = this.#details.get(conversationId);
      const { title = '', isArchived, isDeleted } = { ...detailsIn(item), ...(known && known.at > at && known) };
      if (isArchived || isDeleted) this.#chats.delete(conversationId);
      else if (conversationId && (this.#chats.size < MAX_CHATS || this.#chats.has(conversationId)))
        this.#chats.set(conversationId, {
          chat: { conversationId, title, updatedAt: dateOf(item.update_time) },
          list,
          at,
        });
    }
    this.#hasNewChats = true;
  }

  /** What changed since the last report, or with `isReplay` everything. */
  report(isReplay?: boolean): Pick<WitnessUpdate, 'chats' | 'details'> | undefined {
    // Without the main list, the pinned or Work chats would pass for all that there are.
    const hasChats = (isReplay || this.#hasNewChats) && this.#hasMainList;
    const hasDetails = isReplay || this.#hasNewDetails;
    this.#hasNewChats = this.#hasNewDetails = false;
    if (!hasChats && !hasDetails) return undefined;
    const newestFirst = ({ updatedAt: one = '' }: Chat, { updatedAt: other = '' }: Chat): number =>
      Number(one < other) - Number(one > other);
    return {
      details: [...this.#details].map(([id, { title, isArchived }]) => ({ id, title, isArchived })),
      ...(hasChats && {
        chats: {
          items: [...this.#chats.values()].map(({ chat }) => chat).sort(newestFirst),
          hasMore: this.#reach.hasMore,
          completeSince: this.#reach.completeSince,
        },
      }),
    };
  }
}
