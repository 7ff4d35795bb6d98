import { type Node as EditorNode, Fragment, Schema } from 'prosemirror-model';
import { hintOf, pill, pillText } from './pill.js';

export const schema = new Schema({
  nodes: {
    doc: { content: 'paragraph+' },
    paragraph: { content: 'inline*', parseDOM: [{ tag: 'p', preserveWhitespace: true }], toDOM: () => ['p', 0] },
    text: { group: 'inline' },
    pill,
    hard_break: { inline: true, group: 'inline', selectable: false, parseDOM: [{ tag: 'br' }], toDOM: () => ['br'] },
  },
  marks: {
    literal: {
      inclusive: false,
      parseDOM: [{ tag: 'span[data-prompt-literal-paste]' }],
      toDOM: () => ['span', { 'data-prompt-literal-paste': '' }, 0],
    },
  },
});

export function inlineText(text: string, literal: boolean): Fragment {
  const marks = literal ? [schema.marks.literal.create()] : [];
  const lineBreak = schema.nodes.hard_break.create(null, null, marks);
  const lines = text.split(/\r\n?|\n/).map((line) => (line ? [schema.text(line, marks)] : []));
  return Fragment.from(lines.flatMap((line, index) => (index > 0 ? [lineBreak, ...line] : line)));
}

/** The message that a document sends. As Markdown, all but literal text gains backslashes, line breaks included. */
export function serialize(doc: EditorNode, asMarkdown: boolean): string {
  const isEscaped = (node: EditorNode | null) => asMarkdown && node?.marks.length === 0;
  const parts: string[] = [];
  doc.forEach((paragraph, _offset, index) => {
    paragraph.forEach((node) => {
      const text = node.text ?? '\n';
      if (node.type === schema.nodes.pill) parts.push(pillText(hintOf(node)));
      else parts.push(isEscaped(node) ? text.replace(/[\\*_#`\n]/g, '\\$&') : text);
    });
    if (index < doc.childCount - 1) parts.push(isEscaped(paragraph.lastChild) ? '\\\n' : '\n');
  });
  return parts.join('');
}
