import type { ToolUse } from '../../../shared/wire/answer.js';
import { text } from '../../json.js';
import { contentOf, idOf, isHidden, type Message, roleOf, textOf } from './message.js';
import { researchOf } from './research.js';
import { awaitsApproval } from './waiting.js';

const MAX_USES = 200;
const TITLES = new Map([
  ['web', 'Web search'],
  ['browser', 'Web search'],
  ['python', 'Python'],
  ['python_user_visible', 'Python'],
  ['canmore', 'Canvas'],
  ['file_search', 'File search'],
  ['image_gen', 'Image generation'],
  ['bio', 'Memory'],
]);

const isCall = (message: Message): boolean =>
  roleOf(message) === 'assistant' && (message.recipient ?? 'all') !== 'all' && !isHidden(message);

/** It names the tool or the app's action, never the arguments. */
function titleOf(call: Message): string {
  const tool = text(call.recipient);
  const start = tool.startsWith('api_tool') ? (text(contentOf(call).text) || textOf(call)).slice(0, 500) : '';
  const [app, ...rest] = /"path":\s*"\/([^"]+)"/.exec(start)?.[1]?.split('/') ?? [];
  const action = app && [app, ...rest.slice(-1)].join(': ');
  return (action || TITLES.get(text(tool.split('.')[0])) || tool).slice(0, 200);
}

/** A research's plan, or else each call of a tool. A call is done once something else follows it. */
export function toolUsesOf(reply: Message[]): ToolUse[] {
  const steps = researchOf(reply)?.steps;
  if (steps) return steps.slice(0, MAX_USES);
  const answered = awaitsApproval(reply)
    ? reply.findLastIndex(isCall)
    : reply.findLastIndex((message) => !isCall(message) && roleOf(message) !== 'system');
  const uses = reply.flatMap((message, index) =>
    isCall(message) ? [{ id: idOf(message), title: titleOf(message), isDone: index < answered }] : [],
  );
  return uses.slice(-MAX_USES);
}
