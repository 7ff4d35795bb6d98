import { WITNESS_CONTROL, WITNESS_UPDATE } from '../../../shared/stream/events.js';
import { parseJson, text } from '../../../shared/stream/json.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { type ExchangeUpdate, type TextChange, WitnessUpdate } from '../../../shared/wire/witness.js';
import type { StreamExchange, StreamView } from '../stream-view.js';

interface Listed {
  exchanges: StreamExchange[];
  complete: boolean;
  loadTrouble?: Trouble;
}

const changed = (old = '', change?: TextChange): string => (change?.isWhole ? '' : old) + (change?.add ?? '');

/** Keeps a copy of the witness's state. Either of the two may start first. */
export function createStreamView(page: EventTarget = window): StreamView {
  const listeners = new Set<() => void>();
  let byKey = new Map<number, StreamExchange>();
  let conversations = new Map<string, Listed>();
  let sent: StreamExchange[] = [];
  let isEnabled = true;
  let isPresent = false;

  const tell = () => page.dispatchEvent(new CustomEvent(WITNESS_CONTROL, { detail: isEnabled ? 'on' : 'off' }));

  function updateExchange({ key, prompt, partial, thoughts, answer, ...rest }: ExchangeUpdate): void {
    const old = byKey.get(key);
    const kept = rest.status === 'done' ? (answer ?? old?.answer) : undefined;
    if (rest.status === 'done' && !kept) return;
    const exchange: StreamExchange = {
      conversationId: undefined,
      replyId: undefined,
      trouble: undefined,
      ...rest,
      prompt: prompt ?? old?.prompt ?? '',
      partial: kept?.markdown ?? changed(old?.partial, partial),
      thoughts: changed(old?.thoughts, thoughts),
      answer: kept,
    };
    byKey.set(key, Object.assign(old ?? {}, exchange));
  }

  function apply({ exchanges, lists }: WitnessUpdate): void {
    exchanges.forEach(updateExchange);
    if (lists) {
      const known = byKey;
      byKey = new Map();
      const keep = (keys: number[]): StreamExchange[] =>
        keys.flatMap((key) => {
          const exchange = known.get(key);
          if (exchange) byKey.set(key, exchange);
          return exchange ?? [];
        });
      sent = keep(lists.sent);
      conversations = new Map(
        lists.conversations.map(({ id, keys, ...rest }) => [id, { ...rest, exchanges: keep(keys) }]),
      );
    }
    for (const listener of listeners) listener();
  }

  page.addEventListener(WITNESS_UPDATE, (event) => {
    // What does not parse is not the witness's, so it is no fault of ours.
    const update = WitnessUpdate.safeParse(parseJson(text((event as CustomEvent<unknown>).detail))).data;
    if (!update) return;
    if (!isEnabled) {
      // The witness has started since it was last told.
      if (update.isReplay) tell();
      return;
    }
    isPresent ||= !!update.isReplay;
    if (isPresent) apply(update);
  });
  tell();

  return {
    isPresent: () => isPresent,
    setEnabled(enabled) {
      if (enabled === isEnabled) return;
      isEnabled = enabled;
      isPresent = false;
      tell();
      if (!enabled) apply({ exchanges: [], lists: { sent: [], conversations: [] } });
    },
    sent: () => sent,
    conversation(id) {
      const found = conversations.get(id);
      return found?.complete || found?.exchanges.length ? found : undefined;
    },
    loadTrouble: (id) => conversations.get(id)?.loadTrouble,
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
