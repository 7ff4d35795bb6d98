import type { Node as EditorNode, NodeSpec } from 'prosemirror-model';
import { type Hint, offeredHints, slugOf } from '../../hints.js';
import { isClassic, settings } from '../runtime.js';

export const hintOf = (node: EditorNode) => node.attrs.hint as Hint;
const addressOf = ({ hint, connector }: Hint) => (connector ? `app://${connector}` : `chatgpt-system-hint://${hint}`);

function attributesOf(chosen: Hint): Record<string, string> {
  const { hint, label, connector } = chosen;
  const pill = { 'data-inline-selection-pill': '' };
  if (isClassic) return { ...pill, 'data-id': hint, 'data-keyword': label, 'data-symbol': 'ecosystemMention' };
  if (connector) return { 'app-mention-path': addressOf(chosen) };
  return { ...pill, 'data-system-hint-type': hint, 'data-prompt-link-href': addressOf(chosen) };
}

/** A chosen tool or app. It is content of the editor, so whatever replaces the text removes it. */
export const pill: NodeSpec = {
  inline: true,
  group: 'inline',
  atom: true,
  attrs: { hint: {} },
  toDOM: (node) => ['span', { ...attributesOf(hintOf(node)), contenteditable: 'false' }, hintOf(node).label],
  parseDOM: [
    {
      tag: 'span[data-inline-selection-pill], span[app-mention-path]',
      getAttrs(element) {
        const hint = offeredHints(settings).find((each) =>
          Object.entries(attributesOf(each)).every(([name, value]) => element.getAttribute(name) === value),
        );
        return hint ? { hint } : false;
      },
    },
  ],
};

/** What a pill adds to the sent text. */
export function pillText(hint: Hint): string {
  if (isClassic) return `@${hint.label}`;
  return `[${hint.connector ? `$${slugOf(hint.label)}` : hint.label}](${addressOf(hint)})`;
}
