import { describeError } from '../../../shared/errors.js';
import type { PendingWork, ToolUse, Trouble } from '../../../shared/wire/answer.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { PermitRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import { type Signals, TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import { GrowingText } from './growing-text.js';

export type Seen = Pick<
  Sighting,
  'sequence' | 'status' | 'isLive' | 'source' | 'trouble' | 'pendingWork' | 'isStopUnconfirmed'
>;

const MAX_DOCUMENTS = 32;
const REMEMBER_GONE_MS = 60 * 60_000;
const QUESTIONS: Partial<Record<PendingWork, Wait>> = {
  approval: {
    waitingFor: 'approval',
    error: describeError('approval_needed', 'ChatGPT asks whether a tool may act for you.'),
  },
  choice: {
    waitingFor: 'approval',
    error: describeError('answer_choice', 'ChatGPT asks which of two answers you prefer.'),
  },
};
const STALLED: Wait = {
  waitingFor: 'conversation',
  error: describeError('turn_stalled', 'The answer has not grown for a long time, and has not ended.'),
};

/** What is known of an unsettled turn beyond the journal. A restart loses it, and the next look restores it. */
export class Progress {
  /** The document that is being followed. */
  binding?: Binding;
  wait?: Wait;
  lastActivityAt?: number;
  /** Silent for too long, so it holds no generating slot. */
  isQuiet = false;
  /** It has made no progress for so long that a person should look. */
  isStalled = false;
  /** It will not be read again for a while, so its tab may be closed for room. */
  isParked = false;
  /** The document in which Stop was last pressed. */
  stopPressedIn?: string;
  toolUses?: ToolUse[];
  /** The turn's last error, which a reload takes off the page, and how much of the answer had come by then. */
  notice?: Trouble & { partial: string };
  /** Conversations that were read and do not hold its prompt. */
  private readonly ruledOut = new Set<string>();
  readonly answer = new GrowingText();
  readonly thoughts = new GrowingText();
  /** The page's rendering changes as it grows, so it is kept apart from what is streamed. */
  readonly shownAnswer = new GrowingText();
  private readonly byDocument = new Map<string, Seen>();

  constructor(
    private readonly key: string,
    private readonly signals: Signals,
  ) {}

  get seen(): Seen | undefined {
    return this.binding && this.byDocument.get(this.binding.documentId);
  }

  get partial(): string {
    return this.answer.text || this.shownAnswer.text;
  }

  /** It outlasts the loss of a tab, unlike `seen`. */
  pendingWork?: PendingWork;

  /** It changes whenever ChatGPT has got further, which a mere sign of life does not show. */
  get growth(): string {
    const steps = this.toolUses?.map(({ isDone }) => Number(isDone)).join('');
    return [this.partial.length, this.thoughts.text.length, steps, this.pendingWork].join();
  }

  /** What keeps it from being read, or else what it needs from a person. */
  get shownWait(): Wait | undefined {
    return this.wait ?? (this.pendingWork && QUESTIONS[this.pendingWork]) ?? (this.isStalled ? STALLED : undefined);
  }

  setStalled(isStalled: boolean): void {
    this.isStalled = isStalled;
    this.signals.fire(TOPICS.news(this.key));
    this.signals.fire(TOPICS.queue);
  }

  isRuledOut(conversationId: string): boolean {
    return this.ruledOut.has(conversationId);
  }

  ruleOut(conversationId: string): void {
    this.ruledOut.add(conversationId);
  }

  forgetRuledOut(): void {
    this.ruledOut.clear();
  }

  isNews({ documentId, sequence }: Sighting): boolean {
    return sequence > (this.byDocument.get(documentId)?.sequence ?? 0);
  }

  /** False if its text does not join on to what is here. */
  note(sighting: Sighting, binding: Binding): boolean {
    const { documentId, sequence, status, isLive, source, trouble, partial, thoughts, pendingWork, isStopUnconfirmed } =
      sighting;
    const wasRunning = this.byDocument.get(documentId)?.status === 'generating';
    this.byDocument.delete(documentId);
    this.byDocument.set(documentId, { sequence, status, isLive, source, trouble, pendingWork, isStopUnconfirmed });
    if (this.byDocument.size > MAX_DOCUMENTS) this.byDocument.delete(this.byDocument.keys().next().value as string);
    if (status !== 'unseen') {
      const isBetter = !this.binding?.tab || (this.seen?.status ?? 'unseen') === 'unseen';
      if (isBetter) this.binding = binding;
      this.lastActivityAt = Date.now();
    }
    if (status === 'generating') {
      this.toolUses = sighting.toolUses ?? this.toolUses;
      const wasPending = this.pendingWork !== undefined;
      this.pendingWork = pendingWork;
      if (pendingWork && pendingWork !== 'image') this.setQuiet(true);
      else if ((wasRunning || wasPending) && !this.isStalled) this.setQuiet(false);
    } else if (status === 'stalled' && !isLive && this.pendingWork !== 'research') this.pendingWork = undefined;
    const fits = [
      !partial || (source === 'page' ? this.shownAnswer : this.answer).apply(partial),
      !thoughts || this.thoughts.apply(thoughts),
    ];
    if (status === 'generating' || status === 'pending') this.notice = undefined;
    else if (trouble) this.notice = { ...trouble, partial: this.partial };
    this.signals.fire(TOPICS.news(this.key));
    return !fits.includes(false);
  }

  setQuiet(isQuiet: boolean): void {
    if (isQuiet === this.isQuiet) return;
    this.isQuiet = isQuiet;
    this.signals.fire(TOPICS.queue);
  }

  setWait(wait: Wait | undefined): void {
    const before = this.wait;
    this.wait = wait;
    const isSame =
      before?.waitingFor === wait?.waitingFor &&
      before?.retryAt === wait?.retryAt &&
      before?.error?.code === wait?.error?.code;
    if (!isSame) this.signals.fire(TOPICS.news(this.key));
  }
}

export class ProgressStore {
  private readonly byKey = new Map<string, Progress>();
  private readonly goneAtByNonce = new Map<string, number>();

  constructor(private readonly signals: Signals) {}

  find(key: string): Progress | undefined {
    return this.byKey.get(key);
  }

  of(key: string): Progress {
    const progress = this.byKey.get(key) ?? new Progress(key, this.signals);
    this.byKey.set(key, progress);
    return progress;
  }

  /** Gives when the page that had this permit was first known to be gone. It outlasts the turn, which may be resent. */
  notePageGone({ nonce }: PermitRecord): number {
    const known = this.goneAtByNonce.get(nonce);
    if (known !== undefined) return known;
    const now = performance.now();
    this.goneAtByNonce.set(nonce, now);
    this.signals.after(REMEMBER_GONE_MS, () => this.goneAtByNonce.delete(nonce));
    return now;
  }

  drop(key: string): void {
    this.byKey.delete(key);
  }
}
