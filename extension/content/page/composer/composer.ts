import { comparable } from '../../../../shared/same-text.js';
import { isSignedOut } from '../blockers.js';
import { controls, noteButtons } from '../controls.js';
import { isEnabled, only } from '../dom/find.js';
import { nextTask } from '../dom/until.js';
import type { Composer } from '../page.js';
import type { View } from '../view.js';
import { trouble } from '../wording.js';
import { attach, chipsOf, holdsFiles, removeFiles } from './attachments.js';
import { holdsLiterally, paste, readEditor, replaceContent } from './editor.js';

/** ChatGPT has made attachments of pastes from about this length. */
const SAFE_PASTE_LENGTH = 5000;
const RECOGNISABLE_START = 16;

const editorOf = (view: View): HTMLElement | undefined => only(controls(view, 'editor'));

function draftOf(view: View): string {
  const editor = editorOf(view);
  return editor ? readEditor(editor, view.site.pill) : '';
}

async function insert(view: View, text: string, insertion = replaceContent): Promise<boolean> {
  const editor = editorOf(view);
  if (!editor) return false;
  insertion(editor, text, view.layout.literalAttribute);
  // One task for the editor to parse the change, and one for the app to react to it.
  await nextTask();
  await nextTask();
  return editorOf(view) === editor && holdsLiterally(editor, text, view);
}

async function write(view: View, input: string): ReturnType<Composer['write']> {
  const text = input.replace(/\r\n?/g, '\n');
  if (text && isSignedOut(view, view.site)) return 'unconfirmed';
  noteButtons(view);
  const earlier = draftOf(view);
  const chipCount = chipsOf(view).length;
  const isOurs = (draft: string): boolean =>
    !draft ||
    draft === earlier ||
    draft.length === text.length ||
    (text !== '' && comparable(draft).startsWith(comparable(text.slice(0, RECOGNISABLE_START))));

  // The second try is for an editor that hydration has just wiped.
  for (const insertion of [replaceContent, replaceContent, paste]) {
    if (insertion === paste) {
      const wasTaken = draftOf(view) !== '';
      if (!text || (wasTaken && text.length > SAFE_PASTE_LENGTH) || !(await insert(view, ''))) break;
    }
    if (await insert(view, text, insertion)) return 'written';
    if (chipsOf(view).length > chipCount && !draftOf(view)) return 'became_attachment';
    // A person's saved draft can come back at any moment, and must not be written over.
    if (!isOurs(draftOf(view))) return 'unconfirmed';
  }
  // Leave no garbled prompt for someone to send.
  await insert(view, '');
  return 'unconfirmed';
}

export function composerOf(view: View): Composer | undefined {
  if (!editorOf(view)) return undefined;
  return {
    text: () => draftOf(view),
    write: (text) => write(view, text),
    fileNames: () => chipsOf(view).map(({ name }) => name),
    holdsFiles: (names) => holdsFiles(view, names),
    attach: async (files) =>
      isSignedOut(view, view.site) ? trouble('signed_out', 'ChatGPT is signed out.') : attach(view, files),
    removeFiles: () => removeFiles(view),
    sendButton() {
      const button = only(controls(view, 'send'));
      if (!button || isSignedOut(view, view.site)) return undefined;
      return { enabled: isEnabled(button), click: () => button.click() };
    },
  };
}
