// The requests with which a person answers an approval card or a choice between two answers.

import { type Message, textOf } from '../../wire.js';
import { type Call, openEventStream, readJson, replyJson } from '../http.js';
import { refuse } from '../refusals.js';
import { Generation } from '../turns/generation.js';

/** Allow or Deny: a send with no user message. The turn goes on under a new exchange id. */
export function handleApproval(call: Call, conversationId: string | undefined, message: Message): unknown {
  const { state, settings, account } = call;
  const waiting = state.generationIn(conversationId, account);
  const kind = message.metadata.jit_plugin_data?.from_client?.type;
  const turn = waiting?.continuation;
  if (!waiting || !turn || !kind) return refuse(call, 409, 'Nothing waits for a decision');
  const { conversation, record } = waiting;
  state.decisions.push({ kind, messageId: record.id, conversationId: conversation.id, at: performance.now() });
  const generation = new Generation(
    state,
    conversation,
    Object.assign(record, { state: 'generating' }),
    settings,
    turn,
  );
  generation.workingTurnId = waiting.workingTurnId;
  generation.add('tool', message);
  generation.firstLog.attach(openEventStream(call), 0);
  return turn.server.start(generation);
}

/** The preferred answer stays as an ordinary reply, and the other goes. */
export async function handleChoice(call: Call): Promise<unknown> {
  const body = await readJson<{ conversation_id: string; selected_message_id: string }>(call);
  const conversation = call.state.store.find(body.conversation_id, call.account);
  const chosen = conversation?.messages.find(
    ({ id, metadata }) => id === body.selected_message_id && metadata.paragen_variant,
  );
  const generation = call.state.generationIn(body.conversation_id, call.account);
  if (!conversation || !generation || !chosen) return refuse(call, 409, 'Nothing waits for a decision');
  const { paragen_variant: _variant, paragen_variants_info: _info, ...settled } = chosen.metadata;
  chosen.metadata = settled;
  conversation.messages = conversation.messages.filter(
    ({ metadata }) => !(metadata.paragen_variant && metadata.parent_id === settled.parent_id),
  );
  Object.assign(generation.record, { state: 'finished', answer: textOf(chosen), answerId: chosen.id });
  call.state.decisions.push({
    kind: 'prefer',
    messageId: generation.record.id,
    conversationId: conversation.id,
    at: performance.now(),
  });
  generation.update('resolve-paragen', { selected_message_id: chosen.id });
  return replyJson(call, { status: 'ok' });
}
