import type { TextPatch } from '../../shared/wire/page-reports.js';
import type { Turn } from '../../shared/wire/turn.js';
import { type DeliveredTurn, deliver } from './answers/delivery.js';
import type { Channel } from './channel.js';
import { countdown, type WaitOptions } from './waiting.js';

export type StreamEvent =
  /** More of the answer. */
  | { type: 'text'; text: string }
  /** ChatGPT rewrote what it had written: `text` replaces all the text so far. */
  | { type: 'reset'; text: string }
  /** More commentary or reasoning summary, which is no part of the answer. */
  | { type: 'thought'; text: string }
  /** The state, or what the turn waits for or works on, changed. Always the first event. */
  | { type: 'progress'; turn: Turn }
  /** The last event: the turn as `wait` would give it. */
  | { type: 'end'; turn: DeliveredTurn };

const PROGRESS_FIELDS = [
  'key',
  'state',
  'waitingFor',
  'retryAt',
  'conversationId',
  'workingOn',
  'toolUses',
  'stopUnconfirmed',
] as const;

/** Turns the broker's patches into additions. After a restart they begin again at zero, and nothing may come twice. */
class Additions {
  private atBroker = '';
  private given = '';
  private isInStep = true;

  take({ offset, text }: TextPatch, isFinal: boolean): { text: string; replaces: boolean } {
    if (this.isInStep && offset === this.given.length) {
      this.given += text;
      this.atBroker = this.given;
      return { text, replaces: false };
    }
    this.atBroker = this.atBroker.slice(0, offset) + text;
    const before = this.given;
    this.isInStep = isFinal || !before.startsWith(this.atBroker);
    if (!this.isInStep) return { text: '', replaces: false };
    this.given = this.atBroker;
    const replaces = !this.given.startsWith(before);
    return { text: replaces ? this.given : this.given.slice(before.length), replaces };
  }
}

export async function* streamTurn(channel: Channel, key: string, options: WaitOptions): AsyncGenerator<StreamEvent> {
  const timeLeft = countdown(options.timeoutMs);
  const [answer, thoughts] = [new Additions(), new Additions()];
  let position: string | undefined;
  let shownProgress: string | undefined;
  for (;;) {
    const reply = await channel.call('progress', () => ({ key, position, timeoutMs: timeLeft() }), options.signal);
    if (!reply.ended && timeLeft() === 0) {
      // The turn may end before this second call, and then the rest of its text is still owed.
      reply.turn = await channel.call('wait', { key, timeoutMs: 0 });
      if (reply.turn.answer) reply.text = { offset: 0, text: reply.turn.answer.markdown };
      reply.ended = true;
    }
    const { turn } = reply;
    position = reply.position;
    const progress = JSON.stringify([turn.error?.code, ...PROGRESS_FIELDS.map((field) => turn[field])]);
    if (progress !== shownProgress) yield { type: 'progress', turn };
    shownProgress = progress;

    const thought = thoughts.take(reply.thoughts, false);
    if (thought.text) yield { type: 'thought', text: thought.text };
    const { text, replaces } = answer.take(reply.text, turn.answer !== undefined);
    if (text || replaces) yield { type: replaces ? 'reset' : 'text', text };

    if (reply.ended) {
      yield { type: 'end', turn: await deliver(channel, turn, options, options.signal) };
      return;
    }
  }
}
