import type { Trouble } from '../../../shared/wire/answer.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import { type Signals, TOPICS } from '../signals.js';
import type { Binding } from '../targets/binding.js';
import type { Wait } from '../turns/wait.js';
import { GrowingText } from './growing-text.js';

export type Seen = Pick<Sighting, 'sequence' | 'status' | 'isLive' | 'source' | 'trouble'>;

const MAX_DOCUMENTS = 32;

/** What is known of an unsettled turn beyond the journal. A restart loses it, and the next look restores it. */
export class Progress {
  /** The document that is being followed. */
  binding?: Binding;
  wait?: Wait;
  lastActivityAt?: number;
  /** Silent for too long, so it holds no generating slot. */
  isQuiet = false;
  wasStopPressed = false;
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
    const { documentId, sequence, status, isLive, source, trouble, partial, thoughts } = sighting;
    const wasRunning = this.byDocument.get(documentId)?.status === 'generating';
    this.byDocument.delete(documentId);
    this.byDocument.set(documentId, { sequence, status, isLive, source, trouble });
    if (this.byDocument.size > MAX_DOCUMENTS) this.byDocument.delete(this.byDocument.keys().next().value as string);
    if (status !== 'absent') {
      const isBetter = !this.binding?.tab || (this.seen?.status ?? 'absent') === 'absent';
      if (isBetter) this.binding = binding;
      this.lastActivityAt = Date.now();
    }
    if (wasRunning && status === 'generating') this.setQuiet(false);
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

  constructor(private readonly signals: Signals) {}

  find(key: string): Progress | undefined {
    return this.byKey.get(key);
  }

  of(key: string): Progress {
    const progress = this.byKey.get(key) ?? new Progress(key, this.signals);
    this.byKey.set(key, progress);
    return progress;
  }

  drop(key: string): void {
    this.byKey.delete(key);
  }
}
