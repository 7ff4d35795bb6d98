import type { Message } from '../../wire.js';
import type { Reply } from '../exchange.js';
import { t } from '../labels.js';
import { isClassic } from '../runtime.js';
import { div, h, span } from '../vdom.js';
import type { Child, VNode } from '../vnode.js';

/** `srcdoc` wins over `src`, so nothing is asked of that host; `sandbox` makes the frame foreign all the same. */
function appFrame(key: string): VNode {
  const src = 'https://connector-id-5f3a9c1e.web-sandbox.oaiusercontent.com/';
  const frame = (title: string) => h('iframe', { title, sandbox: true, srcdoc: '<iframe></iframe>', src });
  return isClassic
    ? div({ key }, frame('internal://deep-research'))
    : div({ key, 'data-mcp-app-frame': true }, frame(t('Deep research')));
}

export const unknownWidget = (kind: string) =>
  div({ 'data-client-defined-widget': kind }, h('canvas', { width: 120, height: 40 }));

function card({ id: key, metadata }: Message): VNode {
  if (metadata.chatgpt_sdk) return appFrame(key);
  if (metadata.simulator_kind) return div({ key }, unknownWidget(metadata.simulator_kind));
  if (metadata.canvas)
    return div({ key, id: `textdoc-message-${metadata.canvas.textdoc_id}` }, span({}, metadata.canvas.title));
  return div({ key, 'aria-busy': 'true' }, span({}, t('Creating image')));
}

export const cards = (reply: Reply): Child => reply.cards.map(card);
