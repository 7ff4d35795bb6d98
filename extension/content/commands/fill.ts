// Makes the composer ready. Nothing in this file can send.

import { comparable, DOCTOR_PROBE, isSameDraft } from '../../../shared/same-text.js';
import { blocksOthers } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type {
  ComposerContent,
  ComposerTrouble,
  Draft,
  StoredFile,
} from '../../../shared/wire/provider/command-parts.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { type Exchange, isDelivered, promptOf } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { fetchFile } from '../options/files.js';
import { setOptions } from '../options/index.js';
import type { Setting } from '../options/option.js';
import type { PickerKeeper } from '../options/picker-keeper.js';
import { hasStrayPill, removeChips, setTools } from '../options/tool.js';
import { closeDuplicateNotice } from '../page/composer/attachments.js';
import { pillsOf } from '../page/composer/pills.js';
import type { Composer } from '../page/page.js';
import { Refused, refuse, troubleFrom } from '../refuse.js';
import { checkPlace, isAtTarget, isSteer, isTemporary } from './check-place.js';
import type { Context } from './context.js';

/** For the page to catch up with itself: a lagging Stop button, a remounted editor, Send coming on. */
const SETTLE_MS = 3000;
/** Hydration can wipe the editor just after it was written. */
const MAX_WRITES = 3;

export interface FillContext extends Context {
  picker: PickerKeeper;
}

const namesOf = (files: StoredFile[]): string[] => files.map(({ name }) => name);
const contentOf = (composer: Composer): ComposerContent => ({ text: composer.text(), fileNames: composer.fileNames() });

export async function prepare(
  context: FillContext,
  { identity, draft }: Command<'prepare'>,
): Promise<ResultOf<'prepare'>> {
  const filling = new Filling(context, identity, draft);
  return { kind: 'prepared', refusal: await filling.fill().catch((error: unknown) => filling.giveUp(error)) };
}

/** One prompt on its way into the composer. */
export class Filling {
  private readonly witnesses: Witnesses;
  private hasBegun = false;
  private hasAttached = false;
  /** The conversation's last message when the filling began. */
  private lastAtStart?: Exchange;
  private readonly setting: Setting;
  private optionChecks: (() => void)[] = [];

  constructor(
    private readonly context: FillContext,
    private readonly identity: Identity,
    private readonly draft: Draft,
    private readonly marker?: string,
  ) {
    this.witnesses = context.witnesses;
    const wanted = { ...draft, temporary: isTemporary(identity, draft) };
    this.setting = { page: this.witnesses.page, wanted, isNewChat: identity.namespace === 'chatgpt.bootstrap' };
  }

  async fill(): Promise<undefined> {
    const { frames } = this.context;
    this.refuseIfSent();
    // The page may act on a click only in its next frame, and would then send at a time that nobody expects.
    if (!(await frames.awaitDrawn(SETTLE_MS))) refuse('tab_not_drawn', 'The browser does not draw the tab.');
    const stalls = frames.stalls();
    await this.fillDrawnPage().catch((error: unknown) => {
      // A menu that did not open while there were no frames says nothing of what the page offers.
      if (frames.stalls() > stalls) refuse('tab_not_drawn', 'The browser stopped drawing the tab.');
      throw error;
    });
  }

  private async fillDrawnPage(): Promise<void> {
    const { witnesses, draft, identity } = this;
    const isSettling = (): boolean =>
      !witnesses.isGenerating() && !witnesses.page.blocker() && witnesses.shows(identity);
    const isSettled = (): boolean =>
      witnesses.sendsTo(identity) && !witnesses.page.stopButton() && !!witnesses.page.composer();
    await witnesses.until(() => isSettled() || !isSettling(), SETTLE_MS);
    this.checkDraft(this.checkPage());
    this.hasBegun = true;
    this.lastAtStart = witnesses.exchanges().at(-1);
    this.context.picker.take();
    // A message that is added to a running turn takes that turn's options.
    await (isSteer(draft) ? this.context.picker.chooseForSteer() : this.setOptions());
    if (draft.mode !== 'resume') await this.attach();
    await this.write();
    const checkTools = isSteer(draft) ? undefined : await setTools(this.setting);
    const isOver = (): boolean => !this.isWritten() || (isSteer(draft) && !witnesses.isGenerating());
    await witnesses.until(() => witnesses.page.composer()?.sendButton()?.enabled || isOver(), SETTLE_MS);
    // A new page is about to hear whether what the turn asks for is used up, and the permit depends on that.
    if (draft.model || draft.effort || draft.tool)
      await witnesses.until(() => !witnesses.stream.isQuotaAwaited(), SETTLE_MS);
    // The choice can change by itself a moment after the page has loaded, and a closed picker may not show it.
    this.optionChecks = checkTools ? [await this.setOptions(), checkTools] : [];
    if (this.hasAttached) await closeDuplicateNotice(witnesses.page.view());
    this.check();
  }

  private async setOptions(): Promise<() => void> {
    const check = await setOptions(this.setting);
    await this.context.picker.note();
    return check;
  }

  /** Writing also takes away the pills that are in the editor. */
  private async write(): Promise<void> {
    const { draft, setting } = this;
    const isDue = (): boolean => !this.isWritten() || (!isSteer(draft) && hasStrayPill(setting));
    for (let writes = 0; writes < MAX_WRITES && isDue(); writes++) {
      if (draft.mode === 'resume' && hasStrayPill(setting))
        refuse('composer_resume_mismatch', 'The draft has a tool that was not asked for.');
      if (!isSteer(draft) && hasStrayPill(setting)) await removeChips(setting.page.view());
      const composer = this.checkPage();
      this.checkDraft(composer);
      if ((await composer.write(draft.text)) === 'became_attachment') {
        this.hasAttached = true;
        refuse('prompt_became_attachment', 'ChatGPT turned the text into an attachment.');
      }
    }
  }

  /** Everything that must hold at the click, in one synchronous pass. Gives the way to click. */
  check(): () => void {
    const { draft } = this;
    this.refuseIfSent();
    const composer = this.checkPage();
    if (!this.isWritten()) refuse('composer_write_unconfirmed', 'The editor does not hold the text that was written.');
    if (draft.mode !== 'resume' && !composer.holdsFiles(namesOf(draft.files))) {
      refuse(
        draft.files.length > 0 ? 'upload_failed' : 'composer_not_empty',
        'The attachments are not the ones asked for.',
      );
    }
    for (const check of this.optionChecks) check();
    const button = composer.sendButton();
    if (isSteer(draft) && !button?.enabled) refuse('steer_unsupported', 'The page offers no Send while it works.');
    if (!button) refuse('send_button_missing', 'The page shows no Send button.');
    if (!button.enabled) refuse('send_button_disabled', 'The Send button is disabled.');
    return () => button.click();
  }

  async giveUp(error: unknown): Promise<ComposerTrouble> {
    const cause = this.causeOf(troubleFrom(error));
    const draftLeft = await this.withdraw().catch(() => true);
    if (this.hasBegun && this.context.isCurrent()) await this.context.picker.afterRefusal();
    // A send by hand is the true cause of whatever else went wrong meanwhile, such as chips that vanished.
    return { ...(this.sentByHand() ?? cause), draftLeft };
  }

  /** A step can fail because the account is blocked, and a dialog can be the answer to our own upload. */
  private causeOf(trouble: ComposerTrouble): ComposerTrouble {
    const blocker = this.hasBegun ? this.witnesses.blocker() : undefined;
    if (blocker && blocksOthers(blocker.code)) return blocker;
    return trouble.code === 'dialog_open' && this.hasAttached ? { ...trouble, code: 'upload_failed' } : trouble;
  }

  /** A person may have pressed Send on our draft, with words of their own before or after it. */
  private sentByHand(): ComposerTrouble | undefined {
    const { marker } = this;
    const sent = marker && this.witnesses.exchanges().findLast((exchange) => promptOf(exchange).text.includes(marker));
    if (!sent) return undefined;
    const code = isDelivered(sent) ? 'already_delivered' : 'provider_busy';
    return { code, message: 'The conversation already shows this prompt.' };
  }

  private refuseIfSent(): void {
    const trouble = this.sentByHand();
    if (trouble) throw new Refused(trouble);
  }

  /** Takes our own text and files out again. True if a person may still send the text, or may have. */
  private async withdraw(): Promise<boolean> {
    const composer = this.witnesses.page.composer();
    if (composer && this.hasBegun && this.draft.mode !== 'resume' && this.context.isCurrent()) {
      if (this.isWritten()) await composer.write('');
      if (this.hasAttached) await composer.removeFiles();
      if (this.draft.tool) await removeChips(this.witnesses.page.view());
    }
    const left = this.witnesses.page.composer()?.text();
    if (comparable(left ?? '').includes(comparable(this.marker ?? this.draft.text)) || this.sentByHand()) return true;
    if (!this.hasBegun) return false;
    const last = this.witnesses.exchanges().at(-1);
    const hasNewMessage = last?.id !== this.lastAtStart?.id || !last !== !this.lastAtStart;
    return left === undefined || hasNewMessage || !isAtTarget(this.witnesses, this.identity, this.draft);
  }

  private isWritten(): boolean {
    const { page } = this.witnesses;
    const [found, { text }] = [page.composer()?.text() ?? '', this.draft];
    // The page may put a space before a pill.
    return isSameDraft(found, text) || (isSameDraft(found, `${text} `) && pillsOf(page.view()).length > 0);
  }

  private checkPage(): Composer {
    return checkPlace(this.context, this.identity, this.draft);
  }

  private checkDraft(composer: Composer): void {
    const { mode, replaces, files } = this.draft;
    const found = contentOf(composer);
    const isEmpty = ['', DOCTOR_PROBE].includes(found.text.trim());
    if (mode === 'resume') {
      if (isEmpty) refuse('composer_resume_empty', 'The composer is empty.');
      if (!this.isWritten()) refuse('composer_resume_mismatch', 'The draft is not this prompt.');
      return;
    }
    const isReplaced = replaces?.text === found.text;
    const areFilesOurs =
      found.fileNames.length === 0 ||
      (isReplaced && found.fileNames.join() === replaces.fileNames.join()) ||
      this.hasAttached ||
      (this.isWritten() && composer.holdsFiles(namesOf(files)));
    if ((isEmpty || isReplaced || this.isWritten()) && areFilesOurs) return;
    // Our own files leave with this attempt, and are no part of the draft.
    if (this.hasAttached) found.fileNames = [];
    refuse('composer_not_empty', 'The composer holds a draft.', { found });
  }

  private async attach(): Promise<void> {
    const { files } = this.draft;
    if (files.length === 0 && this.checkPage().fileNames().length === 0) return;
    const fetched: File[] = [];
    for (const file of files) fetched.push(await fetchFile(this.context.link, file));
    const composer = this.checkPage();
    this.checkDraft(composer);
    // A chip of the right name that an earlier try left may hold other bytes.
    if (composer.fileNames().length > 0) await composer.removeFiles();
    if (files.length === 0) return;
    // The text goes first: if this page dies, it is how the chips are known to be ours.
    if (!this.isWritten()) await composer.write(this.draft.text);
    this.hasAttached = true;
    const trouble = await composer.attach(fetched);
    if (trouble) throw new Refused(trouble);
  }
}
