import { type Fields, fields, isFields, records, text } from '../../json.js';
import {
  exchangeIdOf,
  idOf,
  isPrompt,
  isRedone,
  isVisibleReply,
  type Message,
  metadataOf,
  roleOf,
} from '../reply/message.js';
import { asksPerson, isImageTask } from '../reply/waiting.js';
import { type Ledger, ROOT } from './ledger.js';
import type { Turn } from './turn.js';

const STREAMING = 3;
const IN_BACKGROUND = 7;

/** The current branch of either load format, oldest first, and whether it starts at the conversation's start. */
function branchOf(body: Fields): [Message[], boolean] | undefined {
  if (Array.isArray(body.messages)) return [records(body.messages), !fields(body.page_info).has_previous_page];
  const mapping = fields(body.mapping);
  const nodes = new Set<Fields>();
  let id = text(body.current_node);
  for (let node = mapping[id]; isFields(node) && !nodes.has(node); node = mapping[id]) {
    nodes.add(node);
    id = text(node.parent);
  }
  return nodes.size > 0 ? [records([...nodes].reverse().map((node) => node.message)), !id || id === ROOT] : undefined;
}

/** The exchanges that a user message opens. Context, such as a system message, can come ahead of it. */
function promptedExchanges(messages: Message[]): Set<string> {
  const isUser = (message: Message): boolean => roleOf(message) === 'user';
  const telling = messages.filter((one) => isUser(one) || roleOf(one) === 'tool' || isVisibleReply(one));
  const firstOfEach = new Map(telling.reverse().map((message) => [exchangeIdOf(message), message]));
  return new Set([...firstOfEach.values()].filter(isUser).map(exchangeIdOf));
}

/** Each prompt's turn with its reply, and the messages ahead of the first prompt. */
function group(ledger: Ledger, conversationId: string, messages: Message[]): [Map<Turn, Message[]>, Message[]] {
  const replies = new Map<Turn, Message[]>();
  const known = new Map(ledger.turnsOf(conversationId).map((turn) => [turn.id, turn]));
  const orphans: Message[] = [];
  const byExchange = new Map<string, Turn>();
  const redone = new Set(messages.filter(isRedone).map(exchangeIdOf));
  const prompted = promptedExchanges(messages);
  let current: Turn | undefined;
  let currentId = '';
  /** The current reply may go on under another exchange's id, until any user message comes. */
  let mayContinue = false;
  for (const message of messages) {
    const exchangeId = exchangeIdOf(message);
    if (roleOf(message) === 'user' && !byExchange.has(exchangeId)) mayContinue = false;
    const isUnclaimed = exchangeId && !byExchange.has(exchangeId) && !prompted.has(exchangeId);
    if (mayContinue && current && isUnclaimed) byExchange.set(exchangeId, current);
    const owner = byExchange.get(exchangeId);
    if (!isPrompt(message)) {
      // An exchange may have no visible prompt, as with a scheduled task. Its reply is not the last prompt's.
      const isForeign = exchangeId && currentId && !owner && !redone.has(exchangeId);
      if (isForeign && roleOf(message) !== 'system') continue;
      const turn = owner ?? current;
      mayContinue ||= turn === current && (asksPerson(message) || isImageTask(message));
      ((turn && replies.get(turn)) ?? orphans).push(message);
      continue;
    }
    const turn = known.get(idOf(message)) ?? ledger.turnFor(message, conversationId, []);
    if (!current) for (const orphan of orphans) turn.parents.add(idOf(orphan));
    turn.parents.add(text(metadataOf(message).parent_id)).delete('');
    if (turn.ids.size === 0) turn.exchangeId ||= exchangeId;
    if (owner && owner === current && owner !== turn) {
      turn.steer(owner);
      replies.get(owner)?.push(message);
    } else {
      mayContinue = false;
      current = turn;
      currentId = exchangeId;
      if (exchangeId) byExchange.set(exchangeId, turn);
    }
    replies.set(turn, []);
  }
  return [replies, orphans];
}

/** Takes a conversation's newest turns or, with `before`, the page that ends at that cursor. */
export function applyLoad(ledger: Ledger, conversationId: string, body: Fields, before?: string | null): void {
  const branch = branchOf(body);
  if (!branch || !conversationId) return;
  const [messages, reachesStart] = branch;
  const conversation = ledger.edit(conversationId);
  const { turns: old, older } = conversation;
  conversation.loadTrouble = undefined;
  if (before && before !== older?.cursor) return;
  const [replies, orphans] = group(
    ledger,
    conversationId,
    before ? [...messages, ...(older?.orphans ?? [])] : messages,
  );
  const loaded = [...replies.keys()];
  // It still shows a reply that has been regenerated since.
  if (loaded.some((turn) => replies.get(turn)?.some((message) => turn.replaced.has(idOf(message))))) return;

  const earlier = before || reachesStart ? [] : old.slice(0, Math.max(0, old.indexOf(loaded[0] as Turn)));
  const newest = loaded.at(-1);
  const lastShared = old.findLastIndex((turn) => replies.has(turn));
  const stopsShort = old[lastShared] === newest;
  const isNewer = (turn: Turn): boolean => !(newest && turn.createdAt < newest.createdAt);
  const missed = old
    .slice(lastShared + 1)
    .filter((turn) => (stopsShort ? turn.isAhead || turn.isSent : turn.isAhead && isNewer(turn)));
  conversation.turns = [...earlier, ...loaded, ...(before ? old.filter((turn) => !replies.has(turn)) : [])];
  if (earlier.length === 0) {
    conversation.isComplete = reachesStart;
    conversation.older = { cursor: fields(body.page_info).start_cursor, orphans };
  }

  const last = conversation.turns.at(-1)?.host;
  for (const [turn, reply] of replies) {
    const isLast = turn === last;
    const isWriting = isLast && body.async_status === STREAMING;
    const isAwaited = isLast && (conversation.isStreaming || turn.openStreams > 0);
    if (!turn.isDelivered) turn.trouble = undefined;
    turn.isDelivered = true;
    turn.isAhead = false;
    turn.isFollowed = !isLast;
    const isBusy = isAwaited || (isLast && body.async_status === IN_BACKGROUND);
    turn.load(reply, isWriting ? undefined : isBusy ? 'none' : isLast || turn.openStreams ? 'idle' : 'over');
    turn.idle = isWriting || isBusy || turn.isHandedOff ? 'waiting' : 'broken';
    turn.touch(isWriting);
  }
  // A load can lag behind the streams, so what they showed and it lacks is put back.
  if (!before) for (const turn of missed) ledger.place(turn);
}
