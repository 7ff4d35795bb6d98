import { type ExchangeUpdate, type Lists, type TextChange, WitnessUpdate } from '../../../shared/wire/witness.js';
import { parseJson, text } from '../../json.js';
import { WITNESS_CONTROL, WITNESS_UPDATE } from '../../witness-events.js';
import type { StreamExchange, StreamView } from './stream-view.js';

const NOTHING: Lists = { sent: [], conversations: [] };

const changed = (old = '', change?: TextChange): string => (change?.isWhole ? '' : old) + (change?.add ?? '');

/** Keeps a copy of the witness's state. Either of the two may start first. An exchange handed out never changes. */
export function createStreamView(page: EventTarget = window): StreamView {
  const listeners = new Set<() => void>();
  const byKey = new Map<number, StreamExchange>();
  let lists = NOTHING;
  let details: WitnessUpdate['details'];
  let chats: WitnessUpdate['chats'];
  let quota: WitnessUpdate['quota'];
  let isQuotaAwaited = false;
  let isEnabled = true;
  let isPresent = false;
  let wasHeard = false;

  function tell(): void {
    wasHeard = !page.dispatchEvent(
      new CustomEvent(WITNESS_CONTROL, { detail: isEnabled ? 'on' : 'off', cancelable: true }),
    );
  }

  function updateExchange({ key, prompt, partial, thoughts, answer, toolUses, ...rest }: ExchangeUpdate): void {
    const old = byKey.get(key);
    const kept = rest.status === 'done' ? (answer ?? old?.answer) : undefined;
    if (rest.status === 'done' && !kept) return;
    const uses = toolUses ?? old?.toolUses;
    byKey.set(key, {
      ...(old?.uploads && { uploads: old.uploads }),
      ...rest,
      prompt: prompt ?? old?.prompt ?? '',
      partial: kept?.markdown ?? changed(old?.partial, partial),
      thoughts: changed(old?.thoughts, thoughts),
      answer: kept,
      ...(uses?.length && { toolUses: uses }),
    });
  }

  function apply(update: WitnessUpdate): void {
    update.exchanges.forEach(updateExchange);
    details = update.details ?? (update.isReplay ? undefined : details);
    chats = update.chats ?? (update.isReplay ? undefined : chats);
    quota = update.quota ?? (update.isReplay ? undefined : quota);
    isQuotaAwaited = update.isQuotaAwaited ?? (!update.isReplay && isQuotaAwaited);
    if (update.lists) {
      lists = update.lists;
      const listed = new Set([...lists.sent, ...lists.conversations.flatMap(({ keys }) => keys)]);
      for (const key of byKey.keys()) if (!listed.has(key)) byKey.delete(key);
    }
    for (const listener of listeners) listener();
  }

  page.addEventListener(WITNESS_UPDATE, (event) => {
    if (!isEnabled) {
      // A witness has started since. Telling it only once keeps an orphaned script from overruling its successor.
      if (!wasHeard) tell();
      return;
    }
    // What does not parse is not the witness's, so it is no fault of ours.
    const update = WitnessUpdate.safeParse(parseJson(text((event as CustomEvent<unknown>).detail))).data;
    isPresent ||= !!update?.isReplay;
    if (update && isPresent) apply(update);
  });
  tell();

  const exchangesOf = (keys: number[]): StreamExchange[] => keys.flatMap((key) => byKey.get(key) ?? []);
  const find = (conversationId: string) => lists.conversations.find(({ id }) => id === conversationId);
  return {
    isPresent: () => isPresent,
    setEnabled(enabled) {
      if (enabled === isEnabled) return;
      isEnabled = enabled;
      isPresent = false;
      tell();
      if (!enabled) apply({ isReplay: true, exchanges: [], lists: NOTHING });
    },
    sent: () => exchangesOf(lists.sent),
    conversation(id) {
      const { keys = [], complete = false } = find(id) ?? {};
      return complete || keys.length > 0 ? { exchanges: exchangesOf(keys), complete } : undefined;
    },
    details(conversationId) {
      const found = details?.find(({ id }) => id === conversationId);
      return found && { title: found.title, isArchived: found.isArchived };
    },
    chats: () => chats,
    quota: () => quota,
    isQuotaAwaited: () => isQuotaAwaited,
    loadTrouble: (id) => find(id)?.loadTrouble,
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
