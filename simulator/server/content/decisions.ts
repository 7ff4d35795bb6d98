// What only a person can settle: an app's request for consent, and a choice between two answers.
import { connectorOf } from '../../hints.js';
import { AnswerWriter } from '../turns/answer-writer.js';
import type { Author, Generation } from '../turns/generation.js';
import { addCall, addResult, jsonContent } from './tool-call.js';

export interface ApprovalPlan {
  app?: string;
  type?: 'confirm_action' | 'oauth_required';
  /** The card's message claims to end the turn. */
  endTurn?: boolean;
}

export function askApproval(generation: Generation, plan: ApprovalPlan, continuation: Author): void {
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

export function askChoice(generation: Generation, texts: string[]): void {
  const metadata = {
    parent_id: generation.conversation.messages.at(-1)?.id,
    paragen_variant: true,
    paragen_variants_info: { type: 'num_variants_in_stream', num_variants_in_stream: texts.length },
  };
  for (const text of texts) new AnswerWriter(generation, metadata).finish(true, text);
  generation.complete('waiting');
}
