import type { Trouble } from '../../../shared/wire/answer.js';
import type { Quota } from '../../../shared/wire/quota.js';
import type { Lists, WitnessUpdate } from '../../../shared/wire/witness.js';
import type { Fields } from '../../json.js';
import { isCanvasStep } from '../reply/markdown/canvas.js';
import { idOf, type Message } from '../reply/message.js';
import { quotaIn } from './quota.js';
import { Turn } from './turn.js';

export const MAX_CONVERSATIONS = 12;
export const MAX_SENDS = 100;
/** The parent that a conversation's first prompt names. */
export const ROOT = 'client-created-root';

export interface Conversation {
  /** The current branch, oldest first. */
  turns: Turn[];
  isComplete: boolean;
  /** The last word of `stream_status`. */
  isStreaming?: boolean;
  loadTrouble?: Trouble;
  /** Where the next older page ends, and the messages that belong to that page's last prompt. */
  older?: { cursor: unknown; orphans: Message[] };
}

/** The conversations and sends that a document remembers, and what of them has yet to be reported. */
export class Ledger {
  readonly #conversations = new Map<string, Conversation>();
  readonly #sent: Turn[] = [];
  readonly #changed = new Set<Turn>();
  readonly #isShown: (conversationId: string) => boolean;
  #reported = new Set<Turn>();
  #isRearranged = false;
  #quota?: Quota;
  #isQuotaNew = false;
  #isQuotaAwaited = false;

  constructor(isShown: (conversationId: string) => boolean) {
    this.#isShown = isShown;
  }

  turnsOf(conversationId: string): Turn[] {
    return this.#conversations.get(conversationId)?.turns ?? [];
  }

  /** The turn that the server would be at work on. With no id, that of a new chat. */
  latest(conversationId: string): Turn | undefined {
    return (conversationId ? this.turnsOf(conversationId) : this.#sent).at(-1)?.host;
  }

  /** The conversation, for changing. It becomes the last to be forgotten. */
  edit(conversationId: string): Conversation {
    const all = this.#conversations;
    const conversation = all.get(conversationId) ?? { turns: [], isComplete: false };
    all.delete(conversationId);
    for (const [id, { turns }] of all) {
      const last = turns.at(-1);
      // A temporary chat's address has no id, and no load can bring it back.
      const isShown = this.#isShown(id) || (last?.isTemporary && last === this.#sent.at(-1));
      const isInUse = isShown || (last && !last.ending && this.#sent.includes(last)) || last?.openStreams;
      if (all.size >= MAX_CONVERSATIONS && !isInUse) all.delete(id);
    }
    all.set(conversationId, conversation);
    this.#isRearranged = true;
    return conversation;
  }

  /** The turn of this prompt, made if it is new. */
  turnFor(prompt: Message, conversationId: string, known = this.turnsOf(conversationId)): Turn {
    const isIt = (turn: Turn): boolean =>
      turn.id === idOf(prompt) && (turn.conversationId || conversationId) === conversationId;
    const turn = known.findLast(isIt) ?? this.#sent.findLast(isIt) ?? this.#start(prompt);
    turn.conversationId = conversationId;
    return turn;
  }

  #start(prompt: Message): Turn {
    const turn: Turn = new Turn(prompt, this.#changed, () => {
      const turns = this.turnsOf(turn.conversationId);
      return turns.slice(0, Math.max(0, turns.indexOf(turn))).flatMap(({ reply }) => reply.filter(isCanvasStep));
    });
    return turn;
  }

  /** The page has asked, or has had its answer. */
  awaitQuota(isAwaited: boolean): void {
    [this.#isQuotaAwaited, this.#isQuotaNew] = [isAwaited, true];
  }

  noteQuota(details: Fields): void {
    const quota = quotaIn(details);
    if (quota) [this.#quota, this.#isQuotaNew] = [quota, true];
  }

  addSend(turn: Turn): void {
    if (!turn.isSent && this.#sent.push(turn) > MAX_SENDS) this.#sent.shift();
    turn.isSent = this.#isRearranged = true;
  }

  /** Makes the turn the end of its conversation's branch, in place of whatever followed its parent. */
  place(turn: Turn): void {
    if (!turn.conversationId) return;
    const conversation = this.edit(turn.conversationId);
    const { turns } = conversation;
    const [parent = ''] = turn.steered ? [] : turn.parents;
    const rival = turns.findIndex((other) => other === turn || other.parents.has(parent));
    const followed = turns.findLastIndex((other) => other.id === parent || other.ids.has(parent));
    if (parent === ROOT) {
      turns.length = 0;
      conversation.isComplete = true;
    } else if (rival >= 0) turns.length = rival;
    else if (followed >= 0) {
      // A steering prompt stays with the reply that it shares.
      turns.length = turns.findLastIndex((other) => other.host === turns[followed]?.host) + 1;
    }
    const previous = turns.at(-1)?.host;
    if (previous && !turn.steered) previous.follow(parent);
    if (!turn.ending && turn.isSent) conversation.isStreaming = false;
    turns.push(turn);
    turn.isFollowed = false;
    turn.touch(false);
    const sends = turns.filter((other) => other.isSent || other.isAhead);
    if (sends.length > MAX_SENDS) {
      turns.splice(0, turns.indexOf(sends[0] as Turn) + 1);
      conversation.isComplete = false;
      conversation.older = undefined;
    }
  }

  /** What changed since the last report, if anything did, or with `isReplay` everything. */
  report(isReplay = false): WitnessUpdate | undefined {
    const changed = this.#changed;
    let lists: Lists | undefined;
    const arrivals = new Set<Turn>();
    if (isReplay || this.#isRearranged) {
      const conversations = [...this.#conversations];
      const kept = new Set([...this.#sent, ...conversations.flatMap(([, { turns }]) => turns)]);
      const keysOf = (turns: Turn[]): number[] => turns.map((turn) => turn.key);
      for (const turn of kept) if (isReplay || !this.#reported.has(turn)) arrivals.add(turn);
      this.#reported = kept;
      lists = {
        sent: keysOf(this.#sent),
        conversations: conversations.map(([id, { turns, isComplete, loadTrouble }]) => ({
          id,
          keys: keysOf(turns),
          complete: isComplete,
          loadTrouble,
        })),
      };
    }
    for (const turn of changed) for (const other of [turn.steered ?? turn, ...turn.steers]) changed.add(other);
    const exchanges = [...new Set([...changed, ...arrivals])]
      .filter((turn) => this.#reported.has(turn))
      .map((turn) => turn.report(arrivals.has(turn)));
    changed.clear();
    this.#isRearranged = false;
    const ofQuota = (isReplay || this.#isQuotaNew) && { quota: this.#quota, isQuotaAwaited: this.#isQuotaAwaited };
    this.#isQuotaNew = false;
    return lists || ofQuota || exchanges.length > 0 ? { isReplay, exchanges, lists, ...ofQuota } : undefined;
  }
}
