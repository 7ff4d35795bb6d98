import { Chats } from '../../../extension/witness/decoder/chats.js';

const QUERIES = { main: 'exclude_conversation_origin=tpp', work: 'conversation_origin=tpp' };
/** The main list's first page comes with the page's first drawing, and the others after it. */
const OTHER_LIST_MS = 150;
const NEXT_PAGE_MS = 200;
const VIEW = { layout: { name: 'shell' }, css: {}, site: { chatRow: 'row' } };

const ELEMENT = {
  getRootNode: () => undefined,
  querySelectorAll: () => [],
  closest: () => null,
  contains: () => false,
  checkVisibility: () => true,
};

/** One page's lists of chats. Their responses feed the real decoder, and their rows the real code that scrolls for more. */
export class FakeSidebar {
  /** The content script reads the global `document`, which all pages share here. It is that of the page that last acted. */
  static #current;
  /** What the stream witness has reported. */
  heard;
  #decoder = new Chats();
  #requests = [];
  #lists = new Map();

  static install(clock) {
    const querySelectorAll = (css) => (css === VIEW.site.chatRow ? FakeSidebar.#current.#rows() : []);
    clock.replace(globalThis, {
      document: { ...ELEMENT, querySelectorAll },
      getComputedStyle: () => ({ overflowY: 'auto' }),
      WheelEvent: Event,
    });
    clock.replace(performance, { getEntriesByType: () => FakeSidebar.#current.#requests });
  }

  /** `later` runs a change of the page after a delay, if the page still lives. */
  constructor(world, account, later) {
    Object.assign(this, { world, account, later });
    const { pins, work } = world.site.traits;
    const names = [pins === 'apart' && 'pins', 'main', work && 'work'].filter(Boolean);
    for (const name of names) this.#lists.set(name, { ids: [] });
    for (const [name, respond] of names.map((name) => [name, this.#request(name)])) {
      if (name === 'main') respond();
      else later(OTHER_LIST_MS, respond);
    }
  }

  view() {
    FakeSidebar.#current = this;
    return VIEW;
  }

  ids() {
    return [...new Set([...this.#lists.values()].flatMap(({ ids }) => ids))];
  }

  /** Gives what makes the response arrive. */
  #request(name) {
    const { site } = this.world;
    const list = Object.assign(this.#lists.get(name), { hasMore: false });
    const offset = list.ids.length;
    const path = name === 'pins' ? 'pins' : 'conversations';
    const query = name === 'pins' ? '' : `${QUERIES[name]}&limit=${site.traits.pageLength}&offset=${offset}`;
    const take = this.#decoder.expectList(path, new URLSearchParams(query));
    return () => {
      FakeSidebar.#current = this;
      const how = site.listTrouble?.list === (offset > 0 ? 'later pages' : name) && site.listTrouble.how;
      if (how === 'hang') return;
      this.#requests.push({ name: `/backend-api/${path}?${query}`, responseStatus: how ? 429 : 200 });
      if (how) return;
      const body = site.listPage(this.account, name, offset);
      list.ids.push(...body.items.map(({ id }) => id));
      list.hasMore = list.ids.length < body.total;
      take(body);
      this.heard = this.#decoder.report()?.chats ?? this.heard;
    };
  }

  #scroller = {
    ...ELEMENT,
    scrollTop: 0,
    scrollHeight: 1000,
    dispatchEvent() {},
    scrollTo: ({ top }) => {
      if (top === 0) return;
      this.world.cue('paging');
      for (const [name, { hasMore }] of this.#lists) if (hasMore) this.later(NEXT_PAGE_MS, this.#request(name));
    },
  };

  #rows() {
    return this.ids().map((id) => ({
      ...ELEMENT,
      parentElement: this.#scroller,
      getAttribute: () => `conversation:${id}`,
    }));
  }
}
