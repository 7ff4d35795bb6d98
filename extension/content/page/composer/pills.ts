import { controls, formOf } from '../controls.js';
import { all, isInside, outermost, shown } from '../dom/find.js';
import { wordsOf } from '../dom/text.js';
import type { View } from '../view.js';
import { textBeside } from './editor.js';
import { type Tool, toolCalled, toolWithId } from './tool-names.js';

const ID_ATTRIBUTES = ['data-system-hint-type', 'data-id', 'app-mention-path', 'data-prompt-link-href'];

/** The sign that a tool or an app goes with the next message. */
export interface Pill {
  tool: Tool | undefined;
  name: string;
  /** It stands inside the text, where it would be sent in the middle of the prompt. */
  splitsText: boolean;
  /** Only a chip beside the editor has one. A pill in the editor goes when the text is replaced. */
  remover?: HTMLElement;
}

function inEditor(view: View): Pill[] {
  return controls(view, 'editor').flatMap((editor) =>
    outermost(all(editor, view.site.pill)).map((pill) => {
      const ids = ID_ATTRIBUTES.flatMap((name) => pill.getAttribute(name) ?? []);
      return {
        tool: ids.map(toolWithId).find(Boolean),
        name: wordsOf(pill) || (pill.getAttribute('data-keyword') ?? ''),
        splitsText: textBeside(editor, pill, view.site.pill).every((side) => side.trim()),
      };
    }),
  );
}

/** A chip shows a tool's name, and its button's label says more than that: "Remove Web search". */
function besideEditor(view: View): Pill[] {
  return shown(formOf(view), view.site.toolChip).flatMap((remover) => {
    const label = remover.getAttribute('aria-label') ?? '';
    const tool = toolCalled(label);
    if (!tool || isInside(remover, view.css.attachments) || isInside(remover, view.css.editor)) return [];
    const name = wordsOf(remover) || wordsOf(remover.parentElement ?? remover);
    return toolCalled(name) === tool && label !== name && label.includes(name)
      ? [{ tool, name, splitsText: false, remover }]
      : [];
  });
}

export const pillsOf = (view: View | undefined): Pill[] => (view ? [...inEditor(view), ...besideEditor(view)] : []);
