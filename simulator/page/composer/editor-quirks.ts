import type { Node as EditorNode } from 'prosemirror-model';
import { Plugin, type Transaction } from 'prosemirror-state';
import { Decoration, DecorationSet } from 'prosemirror-view';
import { settings } from '../runtime.js';
import { schema } from './editor-schema.js';

const corruption = '¤';

function eachText(doc: EditorNode, visit: (text: string, position: number, node: EditorNode) => void): void {
  doc.descendants((node, position) => {
    if (node.text) visit(node.text, position, node);
  });
}

/** Swaps one character far inside, so that length and both ends still agree. */
function corrupt(transaction: Transaction): void {
  const { doc } = transaction;
  if (doc.textContent.includes(corruption)) return;
  const target = Math.floor(doc.content.size * 0.6);
  eachText(doc, (text, position, { marks }) => {
    const at = Math.max(target, position);
    if (!transaction.docChanged && at < position + text.length)
      transaction.replaceWith(at, at + 1, schema.text(corruption, marks));
  });
}

function useNoBreakSpaces(transaction: Transaction): void {
  eachText(transaction.doc, (text, position, { marks }) => {
    const shown = text.replace(/^ | (?= )/g, '\u00a0');
    if (shown !== text) transaction.replaceWith(position, position + text.length, schema.text(shown, marks));
  });
}

function linkWidget(): HTMLElement {
  const widget = document.createElement('span');
  widget.append(Object.assign(document.createElement('style'), { textContent: '.link-icon{width:1em}' }));
  return widget;
}

function decorate(doc: EditorNode, placeholder: string): DecorationSet {
  const decorations: Decoration[] = [];
  if (doc.content.size === 2)
    decorations.push(
      Decoration.node(0, 2, { class: 'placeholder', 'data-empty-paragraph': 'true', 'data-placeholder': placeholder }),
    );
  if (settings.linkWidgets)
    eachText(doc, (text, position) => {
      for (const { index } of text.matchAll(/https?:\/\//g))
        decorations.push(Decoration.widget(position + index, linkWidget));
    });
  return DecorationSet.create(doc, decorations);
}

export function quirks(placeholder: () => string): Plugin {
  return new Plugin({
    props: { decorations: ({ doc }) => decorate(doc, placeholder()) },
    appendTransaction(transactions, _before, state) {
      if (!transactions.some(({ docChanged }) => docChanged)) return null;
      const transaction = state.tr;
      if (settings.corruptEditor) corrupt(transaction);
      if (settings.nbspReadBack) useNoBreakSpaces(transaction);
      return transaction.docChanged ? transaction : null;
    },
  });
}
