/** The server's side: conversations, and the log by which every schedule is judged. */
export class Site {
  conversations = new Map();
  /** Every click on Send, with the attempt that made it. */
  presses = [];
  messages = [];
  #ids = 0;

  newId(kind) {
    return `${kind}${++this.#ids}`;
  }

  createConversation(prompts) {
    const id = this.newId('chat');
    const finished = (text) => ({ id: this.newId('old'), text, answer: 'An old answer', isDone: true, listeners: [] });
    this.conversations.set(id, prompts.map(finished));
    return id;
  }

  /** A prompt from a page that is behind forks the conversation, and the newer branch hides the older. */
  store({ id, text, attemptId, parentId, conversationId = this.createConversation([]) }, generationMs) {
    const branch = this.conversations.get(conversationId);
    const message = {
      id,
      text,
      attemptId,
      conversationId,
      answer: `The answer to ${id}`,
      isDone: false,
      listeners: [],
    };
    const parent = branch.findIndex((earlier) => earlier.id === parentId);
    branch.splice(parent === -1 ? branch.length : parent + 1, Infinity, message);
    this.messages.push(message);
    setTimeout(() => {
      message.isDone = true;
      for (const listener of message.listeners) listener();
    }, generationMs);
    return message;
  }

  newestFirst() {
    return [...this.conversations.keys()].reverse();
  }
}
