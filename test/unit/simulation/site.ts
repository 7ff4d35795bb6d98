export const [FIRST_ACCOUNT, OTHER_ACCOUNT] = ['first', 'other'];
/** How many exchanges a load of a conversation brings, counted from its end. */
export const LOAD_LENGTH = 10;
export const PINNED_CHATS = 5;
const DAY_MS = 86_400_000;

/** What a schedule's `site` leaves out. */
const PLAIN_SITE = {
  /** Chats of last week in the main list. */
  olderChats: 0,
  /** Month-old pinned chats come `apart`, or `inline` at the end of the main list's first page. */
  pins: undefined,
  /** A list of Work chats: a few `old` ones, or also the chats that the schedule's `turns` start. */
  work: undefined,
  pageLength: 20,
  /** Exchanges that the two standing conversations have before their last two. */
  history: 0,
  /** Scrolling up brings the exchanges before those of the load. */
  scrollsBack: true,
  listedAfterMs: 0,
  /** How far the server's clock is behind the machine's. */
  behindMs: 0,
};

/** The site keeps a mention as the person's name, so that such a prompt never reads as it was typed. */
export const asStored = (text) => text.replaceAll('<@U7>', 'Robin of the release team');

/** The server's side: conversations, and the log by which every schedule is judged. */
export class Site {
  /** By id: the current branch. */
  conversations = new Map();
  /** By id: the account, the list that has it, and its times. */
  chats = new Map();
  /** Every click on Send, with the attempt that made it. */
  presses = [];
  messages = [];
  /** The code with which every send is refused for now. */
  refusal;
  /** Which requests for a list fail for now, and `how`: they are `refused`, or they `hang`. */
  listTrouble;
  /** For now a load shows only what the browser had at `cachedAt`, with one `sign` that there may be more. */
  loadTrouble;
  #ids = 0;

  constructor(traits) {
    this.traits = { ...PLAIN_SITE, ...traits };
    const { olderChats, pins, work } = this.traits;
    const add = (count, list, days) => {
      for (let made = 0; made < count; made++) this.createConversation(['Long ago'], { list, ageMs: days * DAY_MS });
    };
    add(olderChats, 'main', 7);
    add(pins ? PINNED_CHATS : 0, 'pins', 30);
    add(work ? 3 : 0, 'work', 20);
  }

  newId(kind) {
    return `${kind}${++this.#ids}`;
  }

  #finished(text) {
    return { id: this.newId('old'), text, answer: 'An old answer', isDone: true, listeners: [] };
  }

  createConversation(prompts, { account = FIRST_ACCOUNT, list = 'main', ageMs = 0, listedAt = 0 } = {}) {
    const id = this.newId('chat');
    this.conversations.set(
      id,
      prompts.map((text) => this.#finished(text)),
    );
    this.chats.set(id, { id, account, list, listedAt, updatedAt: Date.now() - ageMs });
    return id;
  }

  createStandingConversation() {
    const earlier = Array.from({ length: this.traits.history }, () => 'Earlier');
    return this.createConversation([...earlier, 'Begin', 'continue'], { ageMs: DAY_MS });
  }

  addFromOtherDevice(conversationId) {
    const branch = this.conversations.get(conversationId);
    if (!branch.at(-1).isDone) return;
    branch.push({ ...this.#finished('From the phone'), addedAt: Date.now() });
    this.chats.get(conversationId).updatedAt = Date.now();
  }

  /** A prompt from a page that is behind forks the conversation, and the newer branch hides the older. */
  store({ parentId, conversationId, isSteer, isTemporary, ...sent }, generationMs) {
    const { id, text, account, attemptId, pressedAt, isByHand } = sent;
    const list = isTemporary ? 'none' : this.traits.work === 'turns' ? 'work' : 'main';
    conversationId ??= this.createConversation([], { account, list, listedAt: Date.now() + this.traits.listedAfterMs });
    this.chats.get(conversationId).updatedAt = Date.now();
    const branch = this.conversations.get(conversationId);
    const answer = `The answer to ${id}`;
    const message = { id, text: asStored(text), attemptId, pressedAt, isByHand, account, conversationId, answer };
    Object.assign(message, { storedAt: Date.now(), isDone: false, listeners: [] });
    const parent = branch.findIndex((earlier) => earlier.id === parentId);
    message.hides = branch.splice(parent === -1 ? branch.length : parent + 1, Infinity, message);
    this.messages.push(message);
    const running = isSteer && branch[parent]?.isDone === false ? branch[parent] : undefined;
    if (running) message.steers = Object.assign(running, { steeredBy: message });
    for (let earlier = running; earlier; earlier = earlier.steers) earlier.answer = answer;
    setTimeout(() => message.steeredBy || this.end(message), generationMs);
    return message;
  }

  end(message, isStopped = false) {
    if (message.isDone) return;
    Object.assign(message, { isDone: true, isStopped });
    for (const listener of message.listeners) listener();
    if (message.steers) this.end(message.steers, isStopped);
  }

  /** The account's chats that any list has by now. */
  newestFirst(account) {
    return [...this.chats.values()]
      .filter((chat) => chat.account === account && chat.list !== 'none' && chat.listedAt <= Date.now())
      .reverse()
      .sort((one, other) => other.updatedAt - one.updatedAt);
  }

  /** The body of the response for one page of a list. */
  listPage(account, list, offset) {
    const { pins, pageLength, behindMs } = this.traits;
    const chatsIn = (name) => this.newestFirst(account).filter((chat) => chat.list === name);
    const chats = chatsIn(list);
    if (list === 'main' && pins === 'inline') chats.splice(pageLength - chatsIn('pins').length, 0, ...chatsIn('pins'));
    const items = chats.slice(offset, offset + pageLength).map((chat) => ({
      id: chat.id,
      title: 'A chat',
      update_time: new Date(chat.updatedAt - behindMs).toISOString(),
      is_starred: chat.list === 'pins',
    }));
    return { items, total: chats.length };
  }
}
