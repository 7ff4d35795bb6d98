// What a reply's messages show besides their text. That makes the answer lossy, under the site's name for it.

import { fields, list, records, text } from '../../json.js';
import type { Findings } from './findings.js';
import { contentOf, isHidden, isSpoken, type Message, metadataOf, roleOf, textOf } from './message.js';
import { isResearch } from './research.js';
import { requestOf } from './waiting.js';

const oneOf = (names: string): Set<unknown> => new Set(names.split(/\s+/));

/** The page never draws these. A prompt is not part of its reply. */
const UNDRAWN_ROLES = oneOf('system developer user');
const ROLES = oneOf('assistant tool');
const CHANNELS = oneOf('final commentary analysis');
const SPOKEN_CONTENT = oneOf('text multimodal_text thoughts reasoning_recap model_editable_context');
/** What passes between the model and a tool. The answer says what came of it. */
const TOOL_CONTENT = oneOf(`text multimodal_text code execution_output system_error computer_output sonic_webpage
  tether_browsing_display tether_browsing_code tether_quote`);
const CANVAS_CALLS = oneOf('canmore.create_textdoc canmore.update_textdoc');
const APP_REQUESTS = oneOf('confirm_action oauth_required plugin_auth_required preview denied_by_user');

/** The kinds in one message that a person could see and the Markdown does not hold, each with its sort. */
export function unknownKindsOf(message: Message): [sort: string, name: unknown][] {
  const role = roleOf(message);
  if (isHidden(message) || UNDRAWN_ROLES.has(role)) return [];
  if (!ROLES.has(role)) return [['message', role]];
  const found: [string, unknown][] = [];
  const { content_type = 'text', parts } = contentOf(message);
  const channel = message.channel ?? 'final';
  const isForTool = !isSpoken(message) || (channel !== 'final' && content_type === 'code');
  const isBackstage = isForTool && channel !== 'final';
  if (!isBackstage && !(isForTool ? TOOL_CONTENT : SPOKEN_CONTENT).has(content_type))
    found.push(['content', content_type]);
  if (!isForTool && !CHANNELS.has(channel)) found.push(['channel', channel]);
  for (const part of list(parts)) {
    const { content_type: kind, asset_pointer } = fields(part);
    const isImage = kind === 'image_asset_pointer' && text(asset_pointer);
    const isTranscribed = /audio/.test(text(kind)) && textOf(message);
    const isKnown = part === null || typeof part === 'string' || text(fields(part).text) || isImage || isTranscribed;
    if (!isKnown) found.push(['part', kind]);
  }
  if (text(message.recipient).startsWith('canmore.') && !CANVAS_CALLS.has(message.recipient))
    found.push(['canvas call', message.recipient]);
  if (requestOf(message) && !APP_REQUESTS.has(requestOf(message))) found.push(['request', requestOf(message)]);

  const { chatgpt_sdk, ada_visualizations, aggregate_result } = metadataOf(message);
  const app = fields(chatgpt_sdk);
  if ((app.widget_state || app.html_asset_pointer) && !isResearch(message))
    found.push(['app widget', app.resource_name ?? app.attribution_id]);
  for (const { type } of records(ada_visualizations)) found.push(['visualization', type]);
  if (records(fields(aggregate_result).messages).some((output) => output.message_type === 'image'))
    found.push(['visualization', 'chart']);
  return found;
}

export function noteUnknownKinds(reply: Message[], findings: Findings): void {
  for (const [sort, name] of reply.flatMap(unknownKindsOf)) findings.unread(sort, name);
}
