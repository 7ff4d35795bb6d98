import { typedTextOf } from '../../../extension/witness/reply/prompt.js';
import { CHATGPT_HOME, conversationIdOf, conversationUrlOf, TEMPORARY_CHAT_URL } from '../../../shared/place.js';
import { FakeSidebar } from './sidebar.js';
import { asStored, LOAD_LENGTH } from './site.js';

/** With this many exchanges, the page alone cannot tell whether there are earlier ones. */
export const LONG_THREAD = 5;
const COLLAPSED_LENGTH = 80;
const POSTS_AGAIN_MS = 50_000;

/** A bubble draws an app's link as a pill and Markdown as styles, and collapses a long prompt. */
function bubbleOf(prompt) {
  const text = asStored(prompt).replace(/\[[^\]]*\]\((app|plugin):[^)]*\) ?|\*\*/g, '');
  return { text: text.slice(0, COLLAPSED_LENGTH), isCut: text.length > COLLAPSED_LENGTH };
}

/** One load of a page: what the two witnesses would see of it, with the real site's optimism and delays. */
export class FakeDocument {
  isAlive = true;
  loadedAt = Date.now();
  /** The attempt that last asked for a permit from this page. */
  attemptId;
  /** It was asked for its list. Only such a page gives a view, since the sidebar is all the markup that is modelled. */
  isListing = false;
  #sidebar;
  /** The messages before those that are loaded. */
  #older = [];
  /** What shows that the thread is only the browser's cached copy: `parsing`, `loading` or a `failed load`. */
  #cacheSign;
  #exchanges = [];
  #sent = [];
  #text = '';
  #hasRendered = false;
  #blocker;
  #hasStream = true;
  #listeners = new Set();

  constructor(world, profile, tab, url, onNavigate) {
    Object.assign(this, { world, profile, tab, url, onNavigate, conversationId: conversationIdOf(url) });
    // Its requests carry the token of the account that it was loaded for.
    this.account = profile.account;
    this.#later(world.pick(5, 40, 300), () => {
      const { site } = world;
      const chat = site.chats.get(this.conversationId);
      if (site.refusal === 'signed_out') this.#blocker = { code: 'signed_out', message: 'Sign in.' };
      else if (chat && (chat.account !== this.account || chat.isBroken))
        this.#blocker = { code: 'cannot_load', message: 'Not found.' };
      else if (chat) this.#loadThread();
      if (url === CHATGPT_HOME) this.#sidebar = new FakeSidebar(world, this.account, this.#later.bind(this));
      this.#text = profile.drafts.get(this.conversationId) ?? '';
      this.#hasRendered = true;
    });
  }

  showBlocker(blocker) {
    this.#later(0, () => (this.#blocker = blocker));
  }

  #loadThread() {
    const { conversations, loadTrouble: { cachedAt = Infinity, sign } = {} } = this.world.site;
    this.#cacheSign = sign;
    this.#older = conversations.get(this.conversationId).filter(({ storedAt = 0 }) => storedAt < cachedAt);
    this.#loadOlder();
  }

  #loadOlder() {
    const loaded = this.#older.splice(-LOAD_LENGTH).map((message) => {
      const { id, text } = message;
      return this.#follow({ id, text, conversationId: this.conversationId }, message);
    });
    this.#exchanges.unshift(...loaded);
  }

  #later(ms, change) {
    setTimeout(() => {
      if (!this.isAlive) return;
      change();
      this.#changed();
    }, ms);
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }

  #write(text) {
    this.#text = text;
    this.profile.drafts.set(this.conversationId, text);
  }

  #navigate(url) {
    this.url = url;
    this.onNavigate();
  }

  #follow(exchange, message, isCut = false) {
    const ending = () => (message.isStopped ? 'stopped' : 'done');
    Object.assign(exchange, { message, status: message.isDone ? ending() : 'streaming' });
    if (isCut) exchange.status = 'broken';
    else if (!message.isDone) message.listeners.push(() => this.#later(1, () => (exchange.status = ending())));
    return exchange;
  }

  #click() {
    const { attemptId, tab } = this;
    const fate = this.world.fateOfPress();
    const exchange = fate === 'ignored' ? undefined : this.#addBubble(this.#text, attemptId);
    const lastId = this.#exchanges.findLast(({ message }) => message)?.id;
    this.world.notePress({ attemptId, document: this, tab, exchange, lastId, at: Date.now() });
    if (!exchange) return;
    this.#write('');
    if (this.url === CHATGPT_HOME) this.#navigate(conversationUrlOf(`local-chatgpt%3A${exchange.id}`));
    this.#later(1, () => {});
    this.#post(exchange, fate === 'posted again' ? 'lost' : fate);
    if (fate !== 'posted again') return;
    this.#later(POSTS_AGAIN_MS, () => this.#post(Object.assign(exchange, { status: 'pending' }), 'late'));
  }

  #addBubble(text, attemptId) {
    const exchange = {
      id: this.world.site.newId('user'),
      text,
      attemptId,
      conversationId: this.conversationId,
      parentId: this.#exchanges.findLast(({ message }) => message)?.id,
      status: 'pending',
      pressedAt: Date.now(),
      isSteer: this.#isRunning(),
      isTemporary: this.url === TEMPORARY_CHAT_URL,
    };
    this.#exchanges.push(exchange);
    return exchange;
  }

  /**
   * Until its request is out, a send dies with its page. From then on it does not. A `slow` one is slow to leave and to
   * land, and a `late` one only to land. Either lands within `confirmMs` of its page's end.
   */
  #post(exchange, fate) {
    const delay = (isLong) => (isLong ? 16_000 : this.world.pick(2, 30, 400));
    this.#later(delay(fate === 'slow'), () => {
      if (!this.#sent.includes(exchange)) this.#sent.push(exchange);
      this.world.cue(fate === 'late' ? 'late request' : 'request');
      setTimeout(() => this.#land(exchange, fate), delay(fate === 'slow' || fate === 'late'));
    });
  }

  #land(exchange, fate) {
    const { site } = this.world;
    if (fate === 'lost') return this.#later(1, () => (exchange.status = 'broken'));
    const trouble = site.refusal && { code: site.refusal, message: 'Refused.' };
    if (trouble) {
      exchange.wasRefused = true;
      return this.#later(1, () => Object.assign(exchange, { status: 'refused', trouble }));
    }
    const message = site.store({ ...exchange, account: this.account }, this.world.pick(3, 200, 4000));
    this.world.cue('stored');
    if (fate === 'unanswered') return this.#later(1, () => (exchange.status = 'broken'));
    const { conversationId } = message;
    const getsAddress = !exchange.conversationId && !exchange.isTemporary;
    this.#later(1, () => {
      if (this.#exchanges.includes(exchange)) this.conversationId = conversationId;
      this.#follow(Object.assign(exchange, { conversationId }), message, fate === 'cut');
    });
    if (getsAddress)
      this.#later(this.world.pick(2, 500, 16_000), () => this.#navigate(conversationUrlOf(conversationId)));
  }

  /** The person presses Retry under a refused prompt. Its reply does not reach the page. */
  pressRetry() {
    const exchange = this.#exchanges.at(-1);
    if (exchange?.status !== 'refused') return;
    Object.assign(exchange, { status: 'pending', trouble: undefined, isByHand: true, pressedAt: Date.now() });
    this.#post(exchange, 'unanswered');
  }

  /** The person starts another in this page, with no load and no change of address, and may write in it. */
  startTemporaryChat(prompt) {
    if (this.url !== TEMPORARY_CHAT_URL) return;
    this.#exchanges = [];
    this.conversationId = undefined;
    this.#changed();
    if (prompt) this.#later(5, () => this.#post(this.#addBubble(prompt), 'answered'));
  }

  #isRunning = () => this.#exchanges.some(({ status }) => status === 'pending' || status === 'streaming');

  #stop() {
    const { message } = this.#exchanges.findLast(({ status }) => status === 'streaming') ?? {};
    if (message && this.isAlive)
      setTimeout(() => this.world.site.end(message.steeredBy ?? message, true), this.world.pick(2, 400));
  }

  #shown = (exchange) => ({
    userMessageId: exchange.id,
    prompt: () => bubbleOf(exchange.text),
    hasReply: () => exchange.message !== undefined,
    status: () =>
      ({ done: 'done', stopped: 'stopped', broken: 'failed', refused: 'failed' })[exchange.status] ?? 'running',
    answer: () => exchange.message && { markdown: this.#answerSoFar(exchange), source: 'page' },
    pendingWork: () => undefined,
    hasFrame: () => false,
    replyId: () => undefined,
    trouble: () =>
      exchange.status === 'broken' ? { code: 'turn_failed', message: 'Connection lost.' } : exchange.trouble,
  });

  #answerSoFar = ({ status, message }) => (status === 'done' ? message.answer : (message?.answer.slice(0, 6) ?? ''));

  #heard = (exchange) => ({
    userMessageId: exchange.id,
    conversationId: exchange.conversationId,
    prompt: typedTextOf({ content: { parts: [exchange.text] } }),
    delivered: exchange.message !== undefined,
    status: exchange.status,
    partial: this.#answerSoFar(exchange),
    thoughts: '',
    answer: exchange.status === 'done' ? { markdown: exchange.message.answer, source: 'stream' } : undefined,
    trouble: exchange.trouble,
    steers: exchange.message?.steers?.id,
    isSteered: exchange.message?.steeredBy !== undefined,
    activity: 0,
  });

  #onChange = (listener) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  #hearsLoadOf = (id) => this.#hasStream && this.#hasRendered && !this.#blocker && id === this.conversationId;

  #composer = {
    text: () => this.#text,
    write: async (text) => {
      if (this.isAlive) this.#write(text);
      this.#changed();
      return 'written';
    },
    fileNames: () => [],
    holdsFiles: () => true,
    sendButton: () => (this.#text ? { enabled: true, click: () => this.isAlive && this.#click() } : undefined),
  };

  page = {
    url: () => this.url,
    title: () => 'ChatGPT',
    layout: () => (this.#hasRendered ? 'shell' : undefined),
    isBlank: () => !this.#hasRendered,
    markupConversationId: () => undefined,
    projectTitle: () => undefined,
    fingerprint: () => (this.#hasRendered && this.#blocker?.code !== 'signed_out' ? this.account : undefined),
    isParsing: () => this.#cacheSign === 'parsing',
    isLoading: () => this.#cacheSign === 'loading',
    blocker: () => this.#blocker,
    stopButton: () => (this.#isRunning() && !this.#text ? { click: () => this.#stop() } : undefined),
    exchanges: () => this.#exchanges.map(this.#shown),
    lastExchange: () => this.#exchanges.slice(-1).map(this.#shown)[0],
    showsFirstExchange: () => this.#exchanges.length < LONG_THREAD,
    scrollTo: (end) => {
      if (end === 'oldest' && this.#older.length > 0 && this.world.site.traits.scrollsBack)
        this.#later(100, () => this.#loadOlder());
    },
    activityText: () => '',
    failureText: () => '',
    listedConversations: () => this.#sidebar?.ids() ?? [],
    composer: () => (this.#hasRendered ? this.#composer : undefined),
    view: () => (this.isListing ? this.#sidebar?.view() : undefined),
    overrideSelectors() {},
    onChange: (listener) => {
      let skippingAt;
      const stop = this.#onChange(() => skippingAt === this.url || listener());
      return { skipMutations: () => (skippingAt = this.url), resume: () => (skippingAt = undefined), stop };
    },
  };

  stream = {
    isPresent: () => this.#hasStream,
    setEnabled: (enabled) => (this.#hasStream = enabled),
    sent: () => (this.#hasStream ? this.#sent.map(this.#heard) : []),
    conversation: (id) => {
      if (!this.#hearsLoadOf(id) || this.#cacheSign) return undefined;
      const known = this.#exchanges.filter((exchange) => exchange.message || this.#sent.includes(exchange));
      return { exchanges: known.map(this.#heard), complete: this.#older.length === 0 };
    },
    details: (id) => (this.#hearsLoadOf(id) && !this.#cacheSign ? { title: 'A chat' } : undefined),
    quota: () => undefined,
    isQuotaAwaited: () => false,
    chats: () => (this.#hasStream ? this.#sidebar?.heard : undefined),
    loadTrouble: (id) =>
      this.#hearsLoadOf(id) && this.#cacheSign === 'failed load'
        ? { code: 'cannot_load', message: 'The load failed.' }
        : undefined,
    onChange: this.#onChange,
  };
}
