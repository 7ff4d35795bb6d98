import type { Client, Turn } from '../../index.js';
import type { Updates } from './updates.js';
import { explainWait } from './waits.js';

/** ACP cannot take text back. So a rewritten answer is held until its end, and then given once more, whole. */
class AnswerChunks {
  private given = '';
  private rewritten?: string;
  private readonly messageId = crypto.randomUUID();

  constructor(private readonly updates: Updates) {}

  append(text: string): void {
    if (this.rewritten === undefined) this.give(text);
    else this.replace(this.rewritten + text);
  }

  replace(whole: string): void {
    this.rewritten = whole.startsWith(this.given) ? undefined : whole;
    if (this.rewritten === undefined) this.give(whole.slice(this.given.length));
  }

  finish(): void {
    if (!this.rewritten || this.rewritten.trimEnd() === this.given.trimEnd()) return;
    this.updates.say('assistant', '\n\n---\n\n', this.messageId);
    this.updates.note('The answer changed while it was written. Its final text follows.');
    this.updates.say('assistant', this.rewritten, crypto.randomUUID());
  }

  private give(text: string): void {
    this.given += text;
    this.updates.say('assistant', text, this.messageId);
  }
}

/** Streams a turn to the editor from its first word, and gives the turn as it ended. */
export async function relayTurn(client: Client, key: string, updates: Updates, signal: AbortSignal): Promise<Turn> {
  const chunks = new AnswerChunks(updates);
  for await (const event of client.stream(key, { signal })) {
    if (event.type === 'text') chunks.append(event.text);
    else if (event.type === 'reset') chunks.replace(event.text);
    else if (event.type === 'thought') updates.say('thought', event.text);
    else if (event.type === 'progress') await explainWait(client, event.turn, updates);
    else {
      chunks.finish();
      const { answer, conversationUrl } = event.turn;
      if (answer?.lossy) updates.note(`This answer may lack something (${answer.lossy}). See ${conversationUrl}`);
      if (answer?.modelMismatch) updates.note(`ChatGPT answered with ${answer.model}, not with the chosen model.`);
      if (answer?.artifacts?.length) updates.note(`ChatGPT made images or files. They are at ${conversationUrl}`);
      return event.turn;
    }
  }
  throw new Error('The stream closed without its last event.');
}
