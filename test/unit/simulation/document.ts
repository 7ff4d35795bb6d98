import { CHATGPT_HOME, conversationIdOf, conversationUrlOf } from '../../../shared/place.js';

/** One load of a page: what the two witnesses would see of it, with the real site's optimism and delays. */
export class FakeDocument {
  isAlive = true;
  loadedAt = Date.now();
  /** The attempt that last asked for a permit from this page. */
  attemptId;
  #exchanges = [];
  #sent = [];
  #text = '';
  #hasRendered = false;
  #blocker;
  #hasStream = true;
  #listeners = [];

  constructor(world, profile, url, onNavigate) {
    Object.assign(this, { world, profile, url, onNavigate, conversationId: conversationIdOf(url) });
    // Its requests carry the token of the account that it was loaded for.
    this.account = profile.account;
    this.#later(world.pick(5, 40, 300), () => {
      const { site } = world;
      if (site.refusal === 'signed_out') this.#blocker = { code: 'signed_out', message: 'Sign in.' };
      else if ((site.accounts.get(this.conversationId) ?? this.account) !== this.account)
        this.#blocker = { code: 'cannot_load', message: 'Not found.' };
      for (const message of (!this.#blocker && site.conversations.get(this.conversationId)) || []) {
        this.#follow({ id: message.id, text: message.text }, message);
      }
      this.#text = profile.drafts.get(this.conversationId) ?? '';
      this.#hasRendered = true;
    });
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
    if (!this.#exchanges.includes(exchange)) this.#exchanges.push(exchange);
    const ending = () => (message.isStopped ? 'stopped' : 'done');
    Object.assign(exchange, { message, status: message.isDone ? ending() : 'streaming' });
    if (isCut) exchange.status = 'broken';
    else if (!message.isDone) message.listeners.push(() => this.#later(1, () => (exchange.status = ending())));
  }

  #click() {
    const { site } = this.world;
    const { attemptId, conversationId } = this;
    this.world.notePress(attemptId);
    const fate = this.world.fateOfPress();
    if (fate === 'ignored') return;
    const parentId = this.#exchanges.findLast(({ message }) => message)?.id;
    const exchange = {
      id: site.newId('user'),
      text: this.#text,
      status: 'pending',
      pressedAt: Date.now(),
      isSteer: this.#isRunning(),
    };
    this.#exchanges.push(exchange);
    this.#write('');
    if (!conversationId) this.#navigate(conversationUrlOf(`local-chatgpt%3A${exchange.id}`));
    this.#later(1, () => {});
    // Until its request is out, a send dies with its page. From then on it does not.
    // A slow one lands after the turn was called `unknown`, but within `confirmMs` of its page's end.
    const delay = () => (fate === 'slow' ? 16_000 : this.world.pick(2, 30, 400));
    this.#later(delay(), () => {
      this.#sent.push(exchange);
      setTimeout(() => {
        if (fate === 'lost') return this.#later(1, () => (exchange.status = 'broken'));
        const trouble = site.refusal && { code: site.refusal, message: 'Refused.' };
        if (trouble) return this.#later(1, () => Object.assign(exchange, { status: 'refused', trouble }));
        const message = site.store(
          { ...exchange, account: this.account, attemptId, parentId, conversationId },
          this.world.pick(3, 200, 4000),
        );
        if (fate === 'unanswered') return this.#later(1, () => (exchange.status = 'broken'));
        this.#later(1, () => {
          this.conversationId = message.conversationId;
          this.#follow(exchange, message, fate === 'cut');
        });
        if (!conversationId)
          this.#later(this.world.pick(2, 500, 16_000), () => this.#navigate(conversationUrlOf(message.conversationId)));
      }, delay());
    });
  }

  #isRunning = () => this.#exchanges.some(({ status }) => status === 'pending' || status === 'streaming');

  #stop() {
    const { message } = this.#exchanges.findLast(({ status }) => status === 'streaming') ?? {};
    if (message && this.isAlive)
      setTimeout(() => this.world.site.end(message.steeredBy ?? message, true), this.world.pick(2, 400));
  }

  #shown = (exchange) => ({
    userMessageId: exchange.id,
    prompt: () => ({ text: exchange.text, isCut: false }),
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
    conversationId: this.conversationId,
    prompt: exchange.text,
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

  #onChange = (listener) => this.#listeners.push(listener);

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
    isParsing: () => false,
    blocker: () => this.#blocker,
    stopButton: () => (this.#isRunning() && !this.#text ? { click: () => this.#stop() } : undefined),
    exchanges: () => this.#exchanges.map(this.#shown),
    lastExchange: () => this.#exchanges.slice(-1).map(this.#shown)[0],
    showsFirstExchange: () => true,
    activityText: () => '',
    failureText: () => '',
    listedConversations: () => (this.url === CHATGPT_HOME ? this.world.site.newestFirst(this.account) : []),
    composer: () => (this.#hasRendered ? this.#composer : undefined),
    view: () => undefined,
    overrideSelectors() {},
    onChange: (listener) => {
      let skippingAt;
      this.#onChange(() => skippingAt === this.url || listener());
      return { skipMutations: () => (skippingAt = this.url), resume: () => (skippingAt = undefined), stop() {} };
    },
  };

  stream = {
    isPresent: () => this.#hasStream,
    setEnabled: (enabled) => (this.#hasStream = enabled),
    sent: () => (this.#hasStream ? this.#sent.map(this.#heard) : []),
    conversation: (id) => {
      if (!this.#hasStream || !this.#hasRendered || this.#blocker || id !== this.conversationId) return undefined;
      const known = this.#exchanges.filter((exchange) => exchange.message || this.#sent.includes(exchange));
      return { exchanges: known.map(this.#heard), complete: true };
    },
    details: () => undefined,
    chats: () => {
      const items = this.world.site.newestFirst(this.account).map((conversationId) => ({ conversationId, title: '' }));
      return this.#hasStream && this.#hasRendered ? { items, hasMore: false, completeSince: 0 } : undefined;
    },
    loadTrouble: () => undefined,
    onChange: this.#onChange,
  };
}
