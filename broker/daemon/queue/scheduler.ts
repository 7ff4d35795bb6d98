import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import { waitingForOf } from '../blocks/block.js';
import type { TurnRecord } from '../journal/records.js';
import { TOPICS } from '../signals.js';
import { isFromPort } from '../turns/origin.js';
import { isIn } from '../turns/phases.js';
import { endUnsent, sendByPassed } from '../turns/transitions.js';
import { verdictOnPortWait } from './port-wait.js';
import { type Candidate, type Route, type RouteParts, Routes, type Verdict } from './routes.js';
import type { Sender } from './sender.js';

/** A pass over a very long queue is followed by a pause, so that the broker never spends all its time on passes. */
const LONG_QUEUE = 500;
const PAUSE_PER_PASS_MS = 5;

/** A resend keeps the place of its first send. */
const placeOf = ({ seq, request }: TurnRecord): number => request.resend?.seq ?? seq;

const byUrgency = (one: TurnRecord, other: TurnRecord): number =>
  Number(other.request.interrupt ?? 0) - Number(one.request.interrupt ?? 0) ||
  other.request.priority - one.request.priority ||
  placeOf(one) - placeOf(other);

/** A port turn's time limit also ends it while its page is being filled. */
const isUnpressed = (turn: TurnRecord): boolean =>
  turn.state === 'queued' || (isFromPort(turn) && isIn(turn, 'filling'));

/** Goes through the queue whenever something changes. Starts the turns that can go, and notes what the others wait for. */
export class Scheduler {
  private isPassDue = false;
  private pausedUntil = 0;
  private cancelAlarm = (): void => {};
  /** The calls of `prepare` that wait for a slot, with the way to answer each. */
  private readonly reserving = new Map<Candidate, (outcome: Route | TabtetherError) => void>();

  constructor(
    private readonly parts: RouteParts,
    private readonly sender: Sender,
  ) {
    for (const topic of [TOPICS.queue, TOPICS.providers, TOPICS.config]) parts.signals.on(topic, () => this.wake());
    this.wake();
  }

  /** Takes the slot that this turn would get if it were queued now, or throws why it would be refused. */
  reserve(candidate: Candidate): Promise<Route> {
    return new Promise((resolve, reject) => {
      this.reserving.set(candidate, (outcome) => {
        this.reserving.delete(candidate);
        if (outcome instanceof TabtetherError) reject(outcome);
        else resolve(outcome);
      });
      this.wake();
    });
  }

  private wake(): void {
    if (this.isPassDue) return;
    this.isPassDue = true;
    const pauseMs = this.pausedUntil - performance.now();
    if (pauseMs > 0) this.parts.signals.after(pauseMs, () => this.pass());
    else queueMicrotask(() => this.pass());
  }

  private pass(): void {
    const { journal, signals, settings, log } = this.parts;
    const startedAt = performance.now();
    this.isPassDue = false;
    this.cancelAlarm();
    const queue = journal.turns.unsettled().filter(isUnpressed).sort(byUrgency);
    const routes = new Routes(this.parts);
    let alarmAt = Infinity;
    const serve = (step: () => number | undefined): void => {
      try {
        alarmAt = Math.min(alarmAt, step() ?? Infinity);
      } catch (error) {
        log.fault('scheduling', error);
        alarmAt = Math.min(alarmAt, Date.now() + settings.config.timing.retryMs);
      }
    };
    // The target port's callers come first, because they cannot wait.
    for (const turn of queue.filter(isFromPort)) serve(() => this.serveTurn(turn, routes));
    for (const [candidate, answer] of this.reserving) serve(() => this.servePrepare(candidate, answer, routes));
    for (const turn of queue.filter((one) => !isFromPort(one))) serve(() => this.serveTurn(turn, routes));
    if (alarmAt < Infinity) this.cancelAlarm = signals.after(Math.max(alarmAt - Date.now(), 1), () => this.wake());
    const tookMs = performance.now() - startedAt;
    this.pausedUntil = queue.length > LONG_QUEUE ? performance.now() + tookMs * PAUSE_PER_PASS_MS : 0;
  }

  /** Starts the turn, ends it, or notes what it waits for. Gives the time at which to look at it again. */
  private serveTurn(turn: TurnRecord, routes: Routes): number | undefined {
    const { journal, slots, progressStore } = this.parts;
    const { key, sendBy = Infinity } = turn;
    if (Date.now() >= sendBy) return endUnsent(journal, journal.turns.get(key), sendByPassed());
    routes.noteSharedDraft(turn);
    if (slots.isAdmitted(key) || turn.state !== 'queued') return sendBy;
    const verdict = this.verdictOn(turn, routes);
    if ('error' in verdict) return endUnsent(journal, journal.turns.get(key), verdict.error);
    if ('route' in verdict) {
      this.start(key, verdict.route);
      return sendBy;
    }
    progressStore.of(key).setWait(verdict.wait);
    return Math.min(verdict.wait.retryAt ?? Infinity, sendBy);
  }

  private servePrepare(
    candidate: Candidate,
    answer: (outcome: Route | TabtetherError) => void,
    routes: Routes,
  ): number | undefined {
    const verdict = this.verdictOn(candidate, routes);
    if ('wait' in verdict) return verdict.wait.retryAt;
    if ('error' in verdict) return void answer(TabtetherError.from(verdict.error));
    const { account, identity } = verdict.route;
    this.parts.slots.reserve(candidate.key, account, targetIdOf(identity));
    answer(verdict.route);
  }

  private verdictOn(candidate: Candidate, routes: Routes): Verdict {
    const verdict = routes.verdictOn(candidate);
    if (!('wait' in verdict) || !isFromPort(candidate)) return verdict;
    return verdictOnPortWait(candidate, verdict.wait, this.parts.slots.reservations);
  }

  private start(key: string, route: Route): void {
    const { journal, signals, slots, blocks, progressStore } = this.parts;
    const { provider, account, identity } = route;
    // While it only tries again, a turn goes on saying what it waits for.
    const block = blocks.ofBrowser(provider.id) ?? blocks.ofTurn(key);
    progressStore.of(key).setWait(block && { waitingFor: waitingForOf(block), error: block.error });
    blocks.noteTry(provider.id);
    slots.admit(key, account, targetIdOf(identity));
    void this.sender.sendQueued(key, route).then(() => {
      // A try can fail without any waiting. Were the next to follow in the same task, nothing else would ever run.
      if (journal.turns.findUnsettled(key)?.state !== 'queued') slots.dismiss(key);
      else signals.after(0, () => slots.dismiss(key));
    });
  }
}
