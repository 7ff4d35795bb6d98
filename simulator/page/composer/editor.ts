import { baseKeymap, splitBlock } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { type Node as EditorNode, DOMParser as SchemaParser, Slice } from 'prosemirror-model';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import type { Hint } from '../../hints.js';
import { changedAttributes } from '../redesign.js';
import { isClassic, settings } from '../runtime.js';
import type { Attributes } from '../vnode.js';
import { quirks } from './editor-quirks.js';
import { inlineText, schema, serialize } from './editor-schema.js';
import { hintOf } from './pill.js';

export interface EditorHost {
  label(): string;
  onChange(): void;
  onEnter(): void;

  onPasteFiles(files: File[]): void;
  onLargePaste(text: string): void;
}

function identity(): Record<string, string> {
  if (settings.layout === 'unknown') return {};
  return isClassic ? { id: 'prompt-textarea' } : { 'data-composer-markdown': '' };
}

const present = (attributes: Attributes) =>
  Object.fromEntries(
    Object.entries(changedAttributes(attributes)).filter(([, value]) => typeof value === 'string'),
  ) as Record<string, string>;

function pastedSlice(clipboard: DataTransfer): Slice {
  const html = clipboard.getData('text/html');
  if (!html) return new Slice(inlineText(clipboard.getData('text/plain'), true), 0, 0);
  const { body } = new DOMParser().parseFromString(html, 'text/html');
  return SchemaParser.fromSchema(schema).parseSlice(body, { preserveWhitespace: true });
}

export class Editor {
  readonly view: EditorView;

  constructor(host: EditorHost) {
    const handled = (action: () => void) => () => {
      action();
      return true;
    };
    const keys = keymap({
      Enter: () => settings.enterSends && handled(host.onEnter)(),
      'Mod-Enter': handled(host.onEnter),
      'Shift-Enter': splitBlock,
    });

    this.view = new EditorView(null, {
      state: EditorState.create({ schema, plugins: [keys, keymap(baseKeymap), quirks(host.label)] }),
      attributes: () =>
        present({
          ...identity(),
          role: 'textbox',
          'aria-multiline': 'true',
          'aria-label': host.label(),
          dir: 'auto',
        }),
      dispatchTransaction: (transaction) => {
        this.view.updateState(this.view.state.apply(transaction));
        if (transaction.docChanged) host.onChange();
      },
      handleDOMEvents: {
        paste: (view, event) => {
          if (!event.clipboardData) return false;
          event.preventDefault();
          const slice = pastedSlice(event.clipboardData);
          const text = slice.content.textBetween(0, slice.content.size, '\n', '\n');
          if (event.clipboardData.files.length > 0) host.onPasteFiles([...event.clipboardData.files]);
          else if (text.length > settings.pasteLimit) host.onLargePaste(text);
          else view.dispatch(view.state.tr.replaceSelection(slice));
          return true;
        },
      },
    });
    this.view.dom.className = String(changedAttributes({ class: this.view.dom.className }).class);
  }

  get doc(): EditorNode {
    return this.view.state.doc;
  }

  get hasText(): boolean {
    return /\S/.test(this.doc.textContent);
  }

  get message(): string {
    const text = serialize(this.doc, !isClassic);
    return settings.nbspReadBack ? text.replaceAll('\u00a0', ' ') : text;
  }

  get #pills(): { hint: Hint; position: number }[] {
    const pills: { hint: Hint; position: number }[] = [];
    this.doc.descendants((node, position) => {
      if (node.type === schema.nodes.pill) pills.push({ hint: hintOf(node), position });
    });
    return pills;
  }

  get hints(): Hint[] {
    return this.#pills.map(({ hint }) => hint);
  }

  /** What follows an `@` just before the caret. */
  get mention(): string | undefined {
    const { nodeBefore } = this.view.state.selection.$to;
    return nodeBefore?.marks.length ? undefined : /(?:^|\s)@(\S*)$/.exec(nodeBefore?.text?.slice(-80) ?? '')?.[1];
  }

  /** Puts the pill and a space at the caret, in place of a typed mention. A tool replaces any other tool. */
  addPill(hint: Hint): void {
    const { tr, selection } = this.view.state;
    const typed = this.mention === undefined ? 0 : this.mention.length + 1;
    tr.replaceWith(selection.to - typed, selection.to, [schema.nodes.pill.create({ hint }), schema.text(' ')]);
    for (const other of this.#pills)
      if (other.hint.hint === hint.hint || (other.hint.tool && hint.tool)) {
        const position = tr.mapping.map(other.position);
        tr.delete(position, position + 1);
      }
    this.view.dispatch(tr);
  }

  setDoc(doc: EditorNode): void {
    this.view.dispatch(this.view.state.tr.replaceWith(0, this.doc.content.size, doc.content));
  }

  setText(text: string, literal = false): void {
    this.setDoc(schema.node('doc', null, schema.node('paragraph', null, inlineText(text, literal))));
  }

  refreshLabel(): void {
    this.view.setProps({});
  }
}
