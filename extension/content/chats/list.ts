import { placeOf } from '../../../shared/place.js';
import type { Chat } from '../../../shared/wire/chat.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Witnesses } from '../conversation/witnesses.js';
import type { View } from '../page/view.js';
import { refuse } from '../refuse.js';
import { rowsOf, scroll, scrollerOf, withSidebar } from './sidebar.js';

type Extent = Pick<Command<'list_chats'>, 'count' | 'backTo'>;

const LIST_WAIT_MS = 3000;
const NEXT_PAGE_WAIT_MS = 2500;
/** No further page is asked for after this long, so that the command ends in time. The page keeps what it has loaded. */
const PAGING_MS = 6000;

/** ChatGPT's first request brings this many chats or more, so a sidebar with fewer has them all. */
const FIRST_PAGE_LENGTH = 20;

/** By address, how the page's last request for each list of chats ended. The browser's own timings tell. */
function listStatuses(): [address: string, status: number][] {
  const requests = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const lastStatuses = new Map(requests.map(({ name, responseStatus }) => [name, responseStatus]));
  return [...lastStatuses].filter(([address]) => address.includes('/conversations?'));
}

/** Pinned chats are loaded apart, so a sidebar can have rows although its list was refused. */
const wasListRefused = (): boolean => listStatuses().some(([, status]) => status >= 400);

/** Classic brings the main list inside its document. */
const hasMainListCome = ({ layout }: View): boolean =>
  layout.name === 'classic' || listStatuses().some(([address]) => !/[?&]conversation_origin=/.test(address));

/** The main, pinned and Work lists come one by one, and a search must not stop at the first. */
function haveAllCome({ page, stream }: Witnesses): boolean {
  const [heard, view] = [stream.chats(), page.view()];
  return heard ? heard.completeSince !== undefined : !view || hasMainListCome(view);
}

/** The account's chats from both witnesses. */
class Listing {
  /** Rows go when the sidebar closes, or scrolls far. */
  private readonly seen = new Map<string, Chat>();

  constructor(private readonly witnesses: Witnesses) {}

  /** The stream lacks pinned chats, and a first page that came inside the document. */
  chats(): Chat[] {
    const { page, stream } = this.witnesses;
    for (const { conversationId, title } of rowsOf(page.view()))
      this.seen.set(conversationId, { conversationId, title });
    const heard = stream.chats()?.items ?? [];
    const heardIds = new Set(heard.map(({ conversationId }) => conversationId));
    const rows = [...this.seen.values()];
    const isHeard = ({ conversationId }: Chat): boolean => heardIds.has(conversationId);
    const first = rows.some(isHeard) ? rows.findIndex(isHeard) : rows.length;
    return [...rows.slice(0, first), ...heard, ...rows.slice(first).filter((row) => !isHeard(row))];
  }

  isListed = (): boolean => this.chats().length > 0 || this.witnesses.stream.chats() !== undefined;
  /** Absent where only the page has the list. */
  hasMore = (): boolean | undefined => this.witnesses.stream.chats()?.hasMore;
  lacks({ count, backTo = 0 }: Extent): boolean {
    const heard = this.witnesses.stream.chats();
    if (heard?.hasMore === false) return false;
    if (count !== undefined) return this.chats().length < count;
    // Rows show no times, so the sidebar alone can only show that it is whole.
    return heard ? (heard.completeSince ?? 0) > backTo : this.chats().length < FIRST_PAGE_LENGTH;
  }

  /** False if the page brought no more. */
  async loadNextPage(view: View): Promise<boolean> {
    const { witnesses } = this;
    const known = this.chats().length;
    const toEnd = (): void => {
      const scroller = scrollerOf(view);
      if (scroller) scroll(scroller, scroller.scrollHeight);
    };
    // The stream has each page before the sidebar does, so the end moves once more when it is drawn.
    let drawn = rowsOf(view).length;
    const { stop } = witnesses.page.onChange(() => {
      if (drawn === rowsOf(view).length || this.chats().length > known) return;
      drawn = rowsOf(view).length;
      toEnd();
    });
    toEnd();
    const hasCome = () => this.chats().length > known || this.hasMore() === false;
    return witnesses.until(hasCome, NEXT_PAGE_WAIT_MS).finally(stop);
  }
}

async function listAccount(witnesses: Witnesses, view: View, extent: Extent): Promise<ResultOf<'list_chats'>> {
  const listing = new Listing(witnesses);
  const heard = () => witnesses.stream.chats();
  const isReady = (): boolean => listing.isListed() && (extent.backTo === undefined || haveAllCome(witnesses));
  let [isGrowing, isPaged] = [true, false];
  if (!isReady() || listing.lacks(extent)) {
    const endAt = Date.now() + PAGING_MS;
    await withSidebar(view, async () => {
      if (!(await witnesses.until(isReady, LIST_WAIT_MS))) return;
      const top = scrollerOf(view)?.scrollTop ?? 0;
      while (isGrowing && listing.lacks(extent) && Date.now() < endAt) {
        isGrowing = await listing.loadNextPage(view);
        isPaged ||= isGrowing;
      }
      const scroller = scrollerOf(view);
      if (scroller && scroller.scrollTop !== top) scroll(scroller, top);
    });
  }
  // An empty sidebar proves nothing: that is also how a throttled list looks.
  if (!listing.isListed()) refuse('list_unavailable', 'ChatGPT did not load its list of chats.');
  const chats = listing.chats();
  if (!isGrowing && (listing.hasMore() || wasListRefused()))
    refuse('list_unavailable', `ChatGPT loaded only ${chats.length} chats, and not the rest.`);
  const isWholeSidebar = !heard() && !isGrowing && chats.length < FIRST_PAGE_LENGTH;
  const completeSince = isWholeSidebar ? 0 : heard()?.completeSince;
  return { kind: 'chats', chats, isListed: true, isPaged, hasMore: listing.hasMore() ?? isGrowing, completeSince };
}

const isInProject = ({ page }: Witnesses): boolean => !!placeOf(page.url()).projectId?.startsWith('g-p-');

/** What this page lists by itself: a project's chats on its home page, and otherwise the account's newest. */
async function listNewest(witnesses: Witnesses): Promise<ResultOf<'list_chats'>> {
  const { page } = witnesses;
  // The account's list says nothing of whether a project's has loaded.
  const listing = isInProject(witnesses) ? undefined : new Listing(witnesses);
  const hasList = (): boolean => page.listedConversations().length > 0 || !!listing?.isListed();
  const known = new Map<string, Chat>();
  const look = async (): Promise<boolean> => {
    const isListed = await witnesses.until(hasList, LIST_WAIT_MS);
    if (isListed && listing) await witnesses.until(() => haveAllCome(witnesses), LIST_WAIT_MS);
    for (const conversationId of page.listedConversations()) known.set(conversationId, { conversationId, title: '' });
    for (const chat of listing?.chats() ?? []) known.set(chat.conversationId, chat);
    return isListed;
  };
  const view = page.view();
  const hasLoaded = (await look()) || (!!view && !!listing && (await withSidebar(view, look)));
  const isListed = hasLoaded && !(view && wasListRefused());
  const { hasMore, completeSince } = (listing && witnesses.stream.chats()) ?? {};
  return { kind: 'chats', chats: [...known.values()], isListed, hasMore, completeSince };
}

export function listChats(witnesses: Witnesses, extent: Extent): Promise<ResultOf<'list_chats'>> {
  const view = witnesses.page.view();
  const isPageable = view && (extent.count ?? extent.backTo) !== undefined && !isInProject(witnesses);
  return isPageable ? listAccount(witnesses, view, extent) : listNewest(witnesses);
}
