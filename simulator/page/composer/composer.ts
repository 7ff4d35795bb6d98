import { offeredHints } from '../../hints.js';
import type { Chat } from '../chat.js';
import { firstDrawing, inFrame } from '../drawing.js';
import { readReply } from '../exchange.js';
import { t } from '../labels.js';
import { send } from '../network/send.js';
import { invalidate, isClassic, isGated, logPress, pass, settings } from '../runtime.js';
import { readDraft, saveDraft } from './drafts.js';
import { Editor } from './editor.js';
import { ToolMenu } from './tool-menu.js';
import { Uploads } from './uploads.js';

export type PrimaryAction = 'voice' | 'send' | 'stop';

/** What the composer holds and does; the layouts draw it. */
export class Composer {
  readonly editor: Editor;
  readonly uploads: Uploads;
  readonly tools: ToolMenu;
  hydrated = !isGated('hydration') && !firstDrawing;
  #wiped = 0;

  constructor(
    readonly chat: Chat,
    prefill: string,
  ) {
    this.uploads = new Uploads(() => {
      chat.banner = 'uploadFailed';
    });
    this.editor = new Editor({
      label: () => this.#label(),
      onChange: () => {
        saveDraft(chat, this.editor.doc);
        if (this.#wiped < settings.writesWiped && this.editor.hasText) this.#wipeSoon();
        invalidate();
      },
      onEnter: () => this.submit('enter'),

      onPasteFiles: (files) => this.attach(files),
      onLargePaste: (text) => void this.uploads.add(new File([text], 'Pasted text.txt', { type: 'text/plain' }), text),
    });
    this.tools = new ToolMenu(chat, this.editor);
    chat.onPromptReturned = (text) => this.editor.setText(text, true);
    void this.#start(prefill);
    if (isGated('editorWipe')) void pass('editorWipe').then(() => this.editor.setText(''));
  }

  #wipeSoon(): void {
    this.#wiped++;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => this.editor.setText('');
    port2.postMessage(null);
  }

  async #start(prefill: string): Promise<void> {
    const draft = readDraft(this.chat);
    if (!this.hydrated) {
      await firstDrawing;
      await pass('hydration');
      if (settings.hydrationWipe) this.editor.setText('');
      this.hydrated = true;
      invalidate();
    }
    if (isGated('draftRestore')) await pass('draftRestore');
    const text = prefill || (this.isHome ? settings.savedDraft : '');
    if (text) this.editor.setText(text);
    else if (draft) this.editor.setDoc(draft);
    const preselected = offeredHints(settings).find(
      ({ hint }) => hint === new URLSearchParams(location.search).get('hints'),
    );
    if (preselected) this.editor.addPill(preselected);
  }

  #label(): string {
    if (!this.isHome) return t('Ask ChatGPT');
    if (settings.mode === 'work') return t('Work with ChatGPT');
    return this.chat.project ? `${t('New chat in')} ${this.chat.project.name}` : t('Ask ChatGPT');
  }

  get isHome(): boolean {
    return !this.chat.id && this.chat.exchanges.length === 0;
  }

  /** Before hydration there is only a decoy, unless the switch that wipes early text is on. */
  get showsEditor(): boolean {
    return this.hydrated || settings.hydrationWipe;
  }

  get hasContent(): boolean {
    return this.editor.hasText || this.uploads.list.length > 0;
  }

  get #steers(): boolean {
    return settings.steering && this.hasContent;
  }

  /** Classic keeps Stop, and takes only the key. */
  get #steersByEnter(): boolean {
    return this.#steers && isClassic && settings.steerStyle === 'echoed';
  }

  get primary(): PrimaryAction {
    const { running } = this.chat;
    const reply = running && settings.stopVanishes ? readReply(running.exchange) : undefined;
    const betweenSteps = reply && reply.progress.length > 0 && reply.answers.length === 0;
    if (running && !running.hidesStop && !betweenSteps && !(this.#steers && !this.#steersByEnter)) return 'stop';
    return this.hasContent && this.hydrated ? 'send' : 'voice';
  }

  get sendDisabled(): boolean {
    return (
      this.editor.doc.content.size - 2 >
        (settings.effort === 'none' ? settings.sendLimit : settings.thinkingSendLimit) ||
      this.uploads.showsBusy ||
      this.chat.status !== 'ready'
    );
  }

  attach(files: Iterable<File>): void {
    for (const file of files) void this.uploads.add(file);
  }

  submit(gesture: 'send' | 'enter'): void {
    logPress(gesture);
    inFrame(() => this.#send(gesture));
  }

  #send(gesture: 'send' | 'enter'): void {
    const offered = this.primary === 'send' || (gesture === 'enter' && this.#steersByEnter);
    if (!offered || this.sendDisabled || this.uploads.running || settings.ignoreSend) return;
    const { message, hints } = this.editor;
    this.editor.setText('');
    void send(this.chat, message, this.uploads.take(), settings.toolIgnored === 'byRequest' ? [] : hints);
    for (const hint of hints) if (hint.persists) this.editor.addPill(hint);
    this.editor.refreshLabel();
  }
}
