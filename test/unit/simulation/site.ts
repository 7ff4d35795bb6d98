export const [FIRST_ACCOUNT, OTHER_ACCOUNT] = ['first', 'other'];

/** The server's side: conversations, and the log by which every schedule is judged. */
export class Site {
  conversations = new Map();
  /** By conversation. */
  accounts = new Map();
  /** Every click on Send, with the attempt that made it. */
  presses = [];
  messages = [];
  /** The code with which every send is refused for now. */
  refusal;
  #ids = 0;

  newId(kind) {
    return `${kind}${++this.#ids}`;
  }

  #finished(text) {
    return { id: this.newId('old'), text, answer: 'An old answer', isDone: true, listeners: [] };
  }

  createConversation(prompts, account = FIRST_ACCOUNT) {
    const id = this.newId('chat');
    this.conversations.set(
      id,
      prompts.map((text) => this.#finished(text)),
    );
    this.accounts.set(id, account);
    return id;
  }

  addFromOtherDevice(conversationId) {
    const branch = this.conversations.get(conversationId);
    if (branch.at(-1).isDone) branch.push({ ...this.#finished('From the phone'), addedAt: Date.now() });
  }

  /** A prompt from a page that is behind forks the conversation, and the newer branch hides the older. */
  store({ parentId, account, conversationId = this.createConversation([], account), ...sent }, generationMs) {
    const branch = this.conversations.get(conversationId);
    const { id, text, attemptId, pressedAt } = sent;
    const answer = `The answer to ${id}`;
    const message = { id, text, attemptId, pressedAt, account, conversationId, answer, isDone: false, listeners: [] };
    const parent = branch.findIndex((earlier) => earlier.id === parentId);
    message.hides = branch.splice(parent === -1 ? branch.length : parent + 1, Infinity, message);
    this.messages.push(message);
    const running = sent.isSteer && branch[parent]?.isDone === false ? branch[parent] : undefined;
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

  newestFirst(account) {
    return [...this.conversations.keys()].filter((id) => this.accounts.get(id) === account).reverse();
  }
}
