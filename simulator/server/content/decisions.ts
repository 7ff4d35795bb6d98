// What only a person can settle: an app's request for consent, and a choice between two answers.
import { connectorOf } from '../../hints.js';
import { type Message, textOf } from '../../wire.js';
import { type Call, openEventStream, readJson, replyJson } from '../http.js';
import { refuse } from '../refusals.js';
import { AnswerWriter } from '../turns/answer-writer.js';
import { Generation } from '../turns/generation.js';
import type { Turn } from '../turns/turn.js';
import { addCall, addResult, jsonContent } from './tool-call.js';

export interface ApprovalPlan {
  app?: string;
  type?: 'confirm_action' | 'oauth_required';
  /** The card's message claims to end the turn. */
  endTurn?: boolean;
}

export function askApproval(generation: Generation, plan: ApprovalPlan, continuation: Turn): void {
  const { app = 'Tracker', type = 'confirm_action', endTurn = false } = plan;
  const call = addCall(generation, 'api_tool.call_tool', jsonContent({ path: `/${app}/create_item`, args: {} }));
  const actions = ['allow', 'deny'].map((action) => ({ type: action, [action]: { target_message_id: call.id } }));
  const from_server = { type, body: { connector_id: connectorOf(app), connector_name: app, actions } };
  addResult(generation, 'api_tool.call_tool', {
    end_turn: endTurn || null,
    metadata: { jit_plugin_data: { from_server } },
  });
  generation.continuation = continuation;
  generation.complete('waiting');
}

/** Allow or Deny: a send with no user message. The turn goes on under a new exchange id. */
export function handleApproval(call: Call, conversationId: string | undefined, message: Message): unknown {
  const { state, settings, account } = call;
  const waiting = state.store.find(conversationId, account)?.generation;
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

export function askChoice(generation: Generation, texts: string[]): void {
  const metadata = {
    parent_id: generation.conversation.messages.at(-1)?.id,
    paragen_variant: true,
    paragen_variants_info: { type: 'num_variants_in_stream', num_variants_in_stream: texts.length },
  };
  for (const text of texts) new AnswerWriter(generation, metadata).finish(true, text);
  generation.complete('waiting');
}

/** The preferred answer stays as an ordinary reply, and the other goes. */
export async function handleChoice(call: Call): Promise<unknown> {
  const body = await readJson<{ conversation_id: string; selected_message_id: string }>(call);
  const conversation = call.state.store.find(body.conversation_id, call.account);
  const chosen = conversation?.messages.find(
    ({ id, metadata }) => id === body.selected_message_id && metadata.paragen_variant,
  );
  if (!conversation?.generation || !chosen) return refuse(call, 409, 'Nothing waits for a decision');
  const { generation } = conversation;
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
