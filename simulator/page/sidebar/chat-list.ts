import type { ListedConversation, ListPage, PageUpdate } from '../../wire.js';
import { account, api, boot, invalidate, isClassic, settings, signedOut } from '../runtime.js';

const shellQuery = 'expand=false&hide_snorlax=false&is_archived=false&is_starred=false';

/** Gives nothing if the server refuses. */
export async function fetchJson<T>(path: string): Promise<T | undefined> {
  const response = await api(path);
  const body = (await response.json()) as T;
  return response.ok ? body : undefined;
}

function fetchPage(offset: number, origin = 'exclude_conversation_origin'): Promise<ListPage | undefined> {
  const limit = `limit=${settings.listPageSize}&order=updated`;
  return fetchJson(
    `conversations?${isClassic ? `offset=${offset}&${limit}` : `${origin}=tpp&${shellQuery}&${limit}&offset=${offset}`}`,
  );
}

/** The conversations that the sidebar has loaded. */
export class ChatList {
  #chats = boot.list?.items ?? [];
  /** Shell loads Work's conversations and the pinned ones apart. */
  #others: ListedConversation[] = [];
  #total = boot.list?.total ?? 0;
  #fromDocument = Boolean(boot.list);
  #loadingMore = false;

  get rows(): ListedConversation[] {
    const unique = new Map([...this.#others, ...this.#chats].map((row) => [row.id, row]));
    return [...unique.values()].sort(
      (a, b) => Number(b.is_starred) - Number(a.is_starred) || b.update_time.localeCompare(a.update_time),
    );
  }

  async refresh(): Promise<void> {
    const skipped = this.#fromDocument || (settings.listLoad === 'whenShown' && settings.sidebar === 'collapsed');
    this.#fromDocument = false;
    if (signedOut || skipped) return;
    const [first, work, pins] = await Promise.all([
      fetchPage(0),
      isClassic ? undefined : fetchPage(0, 'conversation_origin'),
      fetchJson<{ item: ListedConversation }[]>('pins'),
    ]);
    this.#chats = first?.items ?? this.#chats;
    this.#total = first?.total ?? this.#total;
    this.#others = [...(work?.items ?? []), ...(pins ?? []).map(({ item }) => item)];
    invalidate();
  }

  readonly onScroll = async ({ currentTarget }: Event): Promise<void> => {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget as HTMLElement;
    if (scrollHeight - clientHeight - scrollTop > 100 || this.#loadingMore || this.#chats.length >= this.#total) return;
    this.#loadingMore = true;
    const page = await fetchPage(this.#chats.length).finally(() => {
      this.#loadingMore = false;
    });
    this.#chats.push(...(page?.items ?? []));
    invalidate();
  };

  change(id: string, fields: Partial<ListedConversation>): void {
    for (const row of [...this.#chats, ...this.#others]) if (row.id === id) Object.assign(row, fields);
    invalidate();
  }

  remove(id: string): void {
    if (this.#chats.some((row) => row.id === id)) this.#total--;
    this.#chats = this.#chats.filter((row) => row.id !== id);
    this.#others = this.#others.filter((row) => row.id !== id);
    invalidate();
  }

  receive({ row }: PageUpdate): void {
    if (row?.account !== account()) return;
    if (row.first && !row.item.gizmo_id) this.#others.push(row.item);
    this.change(row.item.id, row.item);
  }
}
