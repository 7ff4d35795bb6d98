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
  #hasStream = true;
  #listeners = [];

  constructor(world, profile, url, onNavigate) {
    Object.assign(this, { world, profile, url, onNavigate, conversationId: conversationIdOf(url) });
    this.#later(world.pick(5, 40, 300), () => {
      for (const message of world.site.conversations.get(this.conversationId) ?? []) {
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
    Object.assign(exchange, { message, status: message.isDone ? 'done' : 'streaming' });
    if (isCut) exchange.status = 'broken';
    else if (!message.isDone) message.listeners.push(() => this.#later(1, () => (exchange.status = 'done')));
  }

  #click() {
    const { site } = this.world;
    const { attemptId, conversationId } = this;
    this.world.notePress(attemptId);
    const fate = this.world.fateOfPress();
    if (fate === 'ignored') return;
    const parentId = this.#exchanges.findLast(({ message }) => message)?.id;
    const exchange = { id: site.newId('user'), text: this.#text, status: 'pending' };
    this.#exchanges.push(exchange);
    this.#write('');
    if (!conversationId) this.#navigate(conversationUrlOf(`local-chatgpt%3A${exchange.id}`));
    this.#later(1, () => {});
    // Until its request is out, a send dies with its page. From then on it does not.
    this.#later(this.world.pick(2, 30, 400), () => {
      this.#sent.push(exchange);
      setTimeout(
        () => {
          if (fate === 'lost') return this.#later(1, () => (exchange.status = 'broken'));
          const message = site.store(
            { ...exchange, attemptId, parentId, conversationId },
            this.world.pick(3, 200, 4000),
          );
          if (fate === 'unanswered') return this.#later(1, () => (exchange.status = 'broken'));
          this.#later(1, () => {
            this.conversationId = message.conversationId;
            this.#follow(exchange, message, fate === 'cut');
          });
          if (!conversationId)
            this.#later(this.world.pick(2, 500, 16_000), () =>
              this.#navigate(conversationUrlOf(message.conversationId)),
            );
        },
        this.world.pick(2, 30, 400),
      );
    });
  }

  #shown = (exchange) => ({
    userMessageId: exchange.id,
    prompt: () => ({ text: exchange.text, isCut: false }),
    hasReply: () => exchange.message !== undefined,
    status: () => ({ done: 'done', broken: 'failed' })[exchange.status] ?? 'running',
    answer: () => exchange.message && { markdown: this.#answerSoFar(exchange), source: 'page' },
    pendingWork: () => undefined,
    hasFrame: () => false,
    replyId: () => undefined,
    trouble: () => (exchange.status === 'broken' ? { code: 'turn_failed', message: 'Connection lost.' } : undefined),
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
    fingerprint: () => undefined,
    isParsing: () => false,
    blocker: () => undefined,
    stopButton: () => (['pending', 'streaming'].includes(this.#exchanges.at(-1)?.status) ? { click() {} } : undefined),
    exchanges: () => this.#exchanges.map(this.#shown),
    lastExchange: () => this.#exchanges.slice(-1).map(this.#shown)[0],
    showsFirstExchange: () => true,
    activityText: () => '',
    failureText: () => '',
    listedConversations: () => (this.url === CHATGPT_HOME ? this.world.site.newestFirst() : []),
    composer: () => (this.#hasRendered ? this.#composer : undefined),
    view: () => undefined,
    overrideSelectors() {},
    onChange: this.#onChange,
  };

  stream = {
    isPresent: () => this.#hasStream,
    setEnabled: (enabled) => (this.#hasStream = enabled),
    sent: () => (this.#hasStream ? this.#sent.map(this.#heard) : []),
    conversation: (id) => {
      if (!this.#hasStream || !this.#hasRendered || id !== this.conversationId) return undefined;
      const known = this.#exchanges.filter((exchange) => exchange.message || this.#sent.includes(exchange));
      return { exchanges: known.map(this.#heard), complete: true };
    },
    details: () => undefined,
    chats: () => undefined,
    loadTrouble: () => undefined,
    onChange: this.#onChange,
  };
}
