import { type Fields, fields, list, parseJson, records, text } from '../../json.js';
import { idOf, isHidden, roleOf } from '../reply/message.js';
import { RESEARCH_NAME } from '../reply/research.js';
import { type Refusal, sendTrouble, trouble } from '../reply/trouble.js';
import { decisionOf } from '../reply/waiting.js';
import type { Call } from './call.js';
import { type Connection, Feed } from './feed.js';
import { type Ledger, ROOT } from './ledger.js';
import type { Turn } from './turn.js';

/** A timeout, a conflict and a closed connection can each come after the server has stored the message. */
const UNCERTAIN_STATUSES = [408, 409, 499];
const MAX_RECEIPT = 65_536;
const REJECTED = trouble('turn_ended', 'ChatGPT did not take the message into the running turn.');
const TEMPORARY_LOST = trouble('temporary_chat_lost', 'ChatGPT no longer has this temporary chat.');

function isRejection(receipt: Fields): boolean {
  const words = Object.values(receipt).flatMap((value) => [value, ...Object.values(fields(value))]);
  return receipt.accepted === false || receipt.success === false || words.includes('rejected');
}

/** One request that adds to a conversation: a prompt, a steering prompt, a regeneration or the answer to a request. */
export class Send implements Call {
  readonly #turn?: Turn;
  readonly #isPrompt: boolean;
  readonly #isRepeat: boolean;
  /** The turn that was running when a steering prompt went out. */
  readonly #running?: Turn;

  constructor(
    private readonly ledger: Ledger,
    private readonly request: Fields,
    private readonly conversationId: string,
    /** Remembers a stream that may be resumed. A steering prompt has none. */
    private readonly keep?: (feed: Feed) => void,
  ) {
    const messages = [...records(request.messages), fields(request.message)];
    const prompt = messages.find((one) => idOf(one) && (roleOf(one) ?? 'user') === 'user' && !isHidden(one));
    const parent = text(request.parent_message_id) || (conversationId ? '' : ROOT);
    const isNew = (request.action ?? 'next') === 'next' || !keep;
    const turns = ledger.turnsOf(conversationId);
    const latest = ledger.latest(conversationId);
    const target = text(decisionOf(messages[0]).target_message_id);
    const named = turns.findLast((other) => other.id === parent || other.ids.has(parent) || other.ids.has(target));
    const continued = [named, latest].find((other) => other?.pendingWork && (other === named || target));
    const turn = prompt ? ledger.turnFor(prompt, conversationId) : keep && (isNew ? continued : named);
    this.#turn = turn;
    this.#isPrompt = !!prompt;
    this.#isRepeat = !!turn?.isDelivered;
    if (!keep && latest !== turn && !latest?.ending) this.#running = latest;
    if (!turn || turn.isDelivered) return;
    turn.idle = 'pending';
    turn.trouble = undefined;
    turn.unrefusedSends++;
    turn.parents.add(parent).delete('');
    turn.isTemporary = request.history_and_training_disabled === true;
    turn.setting.requestedModel = text(request.model);
    turn.setting.effort = text(request.thinking_effort);
    turn.setting.wantsResearch ||= list(request.system_hints).some((hint) => RESEARCH_NAME.test(text(hint)));
    turn.touch();
    if (isNew) ledger.addSend(turn);
  }

  stream(): Connection {
    const feed = new Feed(this.ledger, this.conversationId, this.#turn);
    if (!this.keep) return this.#receipt(feed);
    feed.isUnreadSend = !this.#turn && (this.request.action ?? 'next') === 'next';
    // A 200 alone may be a proxy's page, so a send counts from its first event.
    feed.onFirstEvent = () => this.#accept();
    this.keep(feed);
    return feed.connect(true);
  }

  fail(refusal: Refusal): void {
    const { status } = refusal;
    const found = status === 404 && this.#turn?.isTemporary ? TEMPORARY_LOST : sendTrouble(refusal);
    this.#turnDown(status >= 400 && status < 500 && !UNCERTAIN_STATUSES.includes(status), status ? found : undefined);
  }

  #turnDown(isCertain: boolean, reason: Turn['trouble']): void {
    const turn = this.#turn;
    // A regeneration or an approval that is turned down leaves the turn as it was.
    if (!turn || turn.isDelivered) return;
    // The page's Retry sends the same message again, and an earlier try may have been stored.
    if (isCertain) turn.unrefusedSends--;
    turn.idle = turn.unrefusedSends === 0 ? 'refused' : 'broken';
    turn.trouble = reason;
    turn.touch();
  }

  #accept(): void {
    const { request } = this;
    const turn = this.#turn;
    if (!turn) return;
    if (!this.keep) {
      // Its echo has said where it belongs. Without one, it can share only a reply that is still being written.
      if (turn.isDelivered) return;
      if (this.#running?.ending === undefined) turn.steer(this.#running);
      turn.idle = 'broken';
    } else if (request.action === 'continue') turn.reopen();
    else if (!this.#isPrompt && request.action !== 'variant' && turn.pendingWork) {
      turn.choose(text(request.parent_message_id));
      for (const message of records(request.messages)) turn.put({ ...message, id: idOf(message) || 'decision' });
    } else if (this.#isRepeat) turn.restart();
    turn.isDelivered = turn.isAhead = true;
    this.ledger.place(turn);
  }

  /** The response to a steering prompt is a short receipt, which may say no. Events in its place are read as usual. */
  #receipt(feed: Feed): Connection {
    let body = '';
    let events: Connection | undefined;
    return {
      write: (chunk) => {
        if (events) return events.write(chunk);
        body += chunk;
        if (!/^\s*(:|data:|event:)/.test(body)) return body.length < MAX_RECEIPT;
        this.#accept();
        events = feed.connect(true);
        return events.write(body);
      },
      close: () => {
        const receipt = parseJson(body.trim() || '{}');
        if (events) events.close();
        else if (receipt === undefined) this.#turnDown(false, undefined);
        else if (isRejection(fields(receipt))) this.#turnDown(true, REJECTED);
        else this.#accept();
      },
    };
  }
}
