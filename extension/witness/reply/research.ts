import type { ToolUse } from '../../../shared/wire/answer.js';
import { type Fields, fields, isFields, parseJson, records, text } from '../../json.js';
import { contentOf, idOf, isAnswer, isFinished, type Message, metadataOf, roleOf, textOf } from './message.js';

export const RESEARCH_NAME = /deep[_ ]research/i;

/** The tool's message that holds the research's state. It also holds a socket's secret address, which is never read. */
export function isResearch(message: Message): boolean {
  const { chatgpt_sdk, invoked_resource } = metadataOf(message);
  if (roleOf(message) !== 'tool' || !chatgpt_sdk) return false;
  const { attribution_id, resource_name } = fields(chatgpt_sdk);
  return [attribution_id, resource_name, fields(invoked_resource).resource_uri].some((name) =>
    RESEARCH_NAME.test(text(name)),
  );
}

export interface Research {
  /** `unreadable`: it seems to be over, with no report that is surely whole. */
  status: 'running' | 'completed' | 'unreadable' | 'stopped' | 'failed' | 'limited';
  report?: Message;
  steps: ToolUse[];
}

const ENDS = new Map<string, Research['status']>([
  ['completed', 'unreadable'],
  ['user_stopped', 'stopped'],
  ['stopped', 'stopped'],
  ['cancelled', 'stopped'],
  ['failed', 'failed'],
  ['error', 'failed'],
  ['rate_limited', 'limited'],
]);
const RUNNING = /^(running|researching|in_progress|waiting_)/;

const decoded = (state: unknown): unknown => (typeof state === 'string' ? parseJson(state) : state);

function stepsOf(state: Fields, holder: Message): ToolUse[] {
  const steps = records(fields(state.plan).steps);
  if (steps.length === 0) return [{ id: idOf(holder), title: 'Deep Research', isDone: false }];
  return steps.map((step, index) => ({
    id: text(step.id) || `${idOf(holder)}:${index}`,
    title: (text(step.text) || text(step.title)).slice(0, 200) || 'Deep Research',
    isDone: step.status === 'completed',
  }));
}

/** How the reply's research stands, if it started one. The words that end the turn prove nothing about it. */
export function researchOf(reply: Message[]): Research | undefined {
  const holder = reply.findLast(isResearch);
  if (!holder) return undefined;
  const { widget_state, tool_response_metadata } = fields(metadataOf(holder).chatgpt_sdk);
  const current = decoded(widget_state);
  // The snapshot never changes, so it is good only for the first plan.
  const state = fields(current ?? decoded(fields(tool_response_metadata).venus_widget_state));
  const steps = stepsOf(state, holder);
  const later = reply.slice(reply.indexOf(holder) + 1);
  const inline = later.findLast((one) => isAnswer(one) && metadataOf(one).is_async_task_result_message);
  if (inline && isFinished(inline)) return { status: 'completed', report: inline, steps };

  const word = text(state.status);
  const stored = fields(decoded(state.report_message));
  const content = { content_type: 'text', ...contentOf(stored) };
  const report = textOf(stored).trim() ? { author: { role: 'assistant' }, ...stored, content } : undefined;
  if (word === 'completed' && report) return { status: 'completed', report, steps };
  const isSignalled = later.some((one) => metadataOf(one).venus_message_type === 'final_widget_status_signal');
  const seemsOver = !RUNNING.test(word) && (isSignalled || report || (widget_state && !isFields(current)));
  return { status: ENDS.get(word) ?? (seemsOver ? 'unreadable' : 'running'), report, steps };
}
