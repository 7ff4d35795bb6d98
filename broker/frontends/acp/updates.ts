import type { AgentContext, ContentBlock, SessionUpdate } from '@agentclientprotocol/sdk';
import { logFailure } from './errors.js';

/** Some clients fail a prompt that is silent for a few minutes. */
const SIGN_OF_LIFE_MS = 15_000;

const CHUNK_OF = {
  user: 'user_message_chunk',
  assistant: 'agent_message_chunk',
  thought: 'agent_thought_chunk',
} as const;

/** What one session tells the editor. The connection writes in order, so nothing here needs awaiting. */
export class Updates {
  private lastNote?: string;

  constructor(
    private readonly editor: AgentContext,
    private readonly sessionId: string,
  ) {}

  send(update: SessionUpdate): void {
    this.editor.notify('session/update', { sessionId: this.sessionId, update }).catch(logFailure);
  }

  say(role: keyof typeof CHUNK_OF, text: string, messageId?: string): void {
    if (text) this.send({ sessionUpdate: CHUNK_OF[role], content: { type: 'text', text }, messageId });
  }

  attach(content: ContentBlock, messageId: string): void {
    this.send({ sessionUpdate: CHUNK_OF.assistant, content, messageId });
  }

  /** tabtether's own words go among the thoughts, so that a message holds only ChatGPT's. */
  note(sentence: string): void {
    // A waiting turn meets the same trouble at every try.
    if (sentence !== this.lastNote) this.say('thought', `\n\n${sentence}\n\n`);
    this.lastNote = sentence;
  }

  async keepAliveDuring<Value>(work: Promise<Value>): Promise<Value> {
    this.lastNote = undefined;
    const signOfLife = (): void =>
      this.send({ sessionUpdate: 'session_info_update', updatedAt: new Date().toISOString() });
    const ticker = setInterval(signOfLife, SIGN_OF_LIFE_MS);
    return work.finally(() => clearInterval(ticker));
  }
}
