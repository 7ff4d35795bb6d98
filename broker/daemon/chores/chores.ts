import type { ErrorInfo } from '../../../shared/errors.js';
import { TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import { ruleFor } from '../../../shared/troubles.js';
import type { ChatState } from '../../../shared/wire/chat.js';
import { isSettled } from '../../../shared/wire/turn.js';
import { backoff } from '../backoff.js';
import type { Base } from '../base.js';
import type { Readers } from '../follow/readers.js';
import type { Search } from '../follow/search.js';
import { writeOnceThereIsRoom } from '../journal/full-disk.js';
import type { Chore, TurnRecord } from '../journal/records.js';
import { Lanes } from '../lanes.js';
import { TOPICS } from '../signals.js';
import { addChore, nameOfChore, namesOfChoresOf } from '../turns/chores.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { isLive, isPressed } from '../turns/phases.js';
import { newestResendOf } from '../turns/resends.js';
import type { Artifacts } from './artifacts.js';
import type { Change, ChatChanges } from './chat-changes.js';

const MAX_TRIES = 3;
/** In units of `retryMs`. */
const LONGEST_PAUSE = 30;
/** In units of `confirmMs`: the pauses after which a new chat's title is read again. */
const TITLE_CHECKS = [1, 5];
/** In units of `loadMs`: how long a caller waits for an answer's next file. The fetch goes on afterwards. */
const FILE_PATIENCE = 2;
const FIELDS = { rename: 'renamed', archive: 'archived' } as const;

export interface Outcome {
  chat?: ChatState;
  error?: ErrorInfo;
}

/** Carries out journaled chores, through restarts of the broker and the browser. */
export class Chores {
  private readonly running = new Map<string, Promise<Outcome>>();
  /** Chores that wait for something which may take long, so no caller waits for them. */
  private readonly deferred = new Set<string>();
  private readonly lanes = new Lanes();

  constructor(
    private readonly base: Base,
    private readonly artifacts: Artifacts,
    private readonly changes: ChatChanges,
    private readonly readers: Readers,
    private readonly search: Search,
  ) {
    base.journal.turns.onChange((turn) => {
      if (isSettled(turn) && isPressed(turn)) for (const chore of this.of(turn)) void this.start(chore);
    });
    for (const [, chore] of base.journal.chores.entries()) void this.start(chore);
  }

  add(chore: Chore): Promise<Outcome> {
    addChore(this.base.journal, chore);
    return this.start(chore);
  }

  isBusyWith(turn: TurnRecord): boolean {
    return this.of(turn).some((chore) => !this.deferred.has(nameOfChore(chore)) && !this.isRecorded(chore, turn));
  }

  private of(turn: TurnRecord): Chore[] {
    return namesOfChoresOf(turn)
      .flatMap((name) => this.base.journal.chores.get(name) ?? [])
      .filter(({ key }) => key === turn.key);
  }

  private isRecorded({ kind }: Chore, turn: TurnRecord): boolean {
    return kind === 'rename' && turn.renamed !== undefined;
  }

  private start(chore: Chore): Promise<Outcome> {
    const id = `${chore.kind} ${chore.id}`;
    const earlier = this.running.get(id);
    if (earlier) return earlier;
    const running = this.run(chore);
    this.running.set(id, running);
    void running.then((outcome) => this.finish(chore, outcome)).then(() => this.running.delete(id));
    return running;
  }

  private async run(chore: Chore): Promise<Outcome> {
    if (!('identity' in chore)) return this.lanes.run(`turn ${chore.key}`, () => this.persist(chore));
    // A turn's files are fetched before its conversation is changed.
    await this.lanes.run(`turn ${chore.key}`, async () => {});
    if (chore.kind === 'archive') await this.awaitLastTurn(chore);
    const successor = this.base.journal.chores.get(nameOfChore(chore));
    if (chore.kind === 'archive' && successor && successor.id !== chore.id) return this.start(successor);
    // An account's changes go singly, so that a backlog is no burst of loads, and only one of them tries in an outage.
    const lane = `account ${chore.owner.account}`;
    const outcome = this.lanes.run(lane, () => this.persist(chore));
    const cancel = this.base.signals.after(this.base.settings.config.timing.loadMs, () => this.defer(chore));
    return outcome.finally(cancel);
  }

  private async persist(chore: Chore): Promise<Outcome> {
    const { signals, settings } = this.base;
    for (let [tries, round] = [0, 0]; ; round++) {
      try {
        return { chat: await this.attempt(chore) };
      } catch (thrown) {
        const error = toErrorInfo(thrown);
        const isOutage = ruleFor(error.code).isOutage;
        if (!isOutage && (!error.retryable || ++tries >= MAX_TRIES)) return { error };
        if (isOutage && round > 0) this.defer(chore);
        await signals.pause(settings.config.timing.retryMs * backoff(1, round, LONGEST_PAUSE));
      }
    }
  }

  private async attempt(chore: Chore): Promise<ChatState | undefined> {
    if (!this.isCurrent(chore)) throw new TabtetherError('state_conflict', 'A later request has taken its place.');
    if ('identity' in chore) return this.changes.make(chore);
    if (chore.kind === 'files') return void (await this.fetchFiles(chore, chore.key));
    const turn = this.base.journal.turns.get(chore.key);
    const { provider, wait } = this.readers.readerFor(turn, true);
    // A later turn has the page, and its own load has shown the text.
    if (wait) return wait.error ? Promise.reject(TabtetherError.from(wait.error)) : undefined;
    await this.search.look(turn.key, provider, { fresh: true, trustPage: true });
  }

  private async fetchFiles(chore: Chore, key: string): Promise<void> {
    const { signals, settings } = this.base;
    const deferLater = () => signals.after(settings.config.timing.loadMs * FILE_PATIENCE, () => this.defer(chore));
    let cancel = deferLater();
    const onKept = (): void => {
      cancel();
      cancel = deferLater();
    };
    await this.artifacts.fetchAll(key, onKept).finally(() => cancel());
  }

  private async awaitLastTurn(chore: Change): Promise<void> {
    const { turns } = this.base.journal;
    const targetId = targetIdOf(chore.identity);
    const known = new Map<string, boolean>();
    const goesThere = (turn: TurnRecord): boolean => {
      const { key, identity, request } = turn;
      if (identity || request.after === undefined) return targetIdsOfTurn(turn).includes(targetId);
      if (!known.has(key)) known.set(key, goesThere(newestResendOf(turns, turns.get(request.after))));
      return known.get(key) === true;
    };
    const isLast = (): boolean => !chore.key || !turns.unsettled().some((turn) => isLive(turn) && goesThere(turn));
    if (!isLast()) this.defer(chore);
    await this.base.signals.until([TOPICS.queue], isLast);
    // The last turn's own chores are started by the commit that has just ended it.
    await Promise.resolve();
  }

  private async finish(chore: Chore, { error }: Outcome): Promise<void> {
    const { journal, signals, log } = this.base;
    try {
      await writeOnceThereIsRoom(this.base, () => this.record(chore, error));
      if (chore.kind === 'rename' && !error) await this.keepTitle(chore);
      await writeOnceThereIsRoom(this.base, () => this.isCurrent(chore) && journal.chores.delete(nameOfChore(chore)));
    } catch (failure) {
      log.fault('ending a chore', failure);
    }
    this.deferred.delete(nameOfChore(chore));
    // A follow-up waits for the files of the answer before it.
    if (chore.kind === 'files') signals.fire(TOPICS.queue);
    if (chore.key !== undefined) signals.fire(TOPICS.news(chore.key));
  }

  private record(chore: Chore, error: ErrorInfo | undefined): void {
    const { turns, events } = this.base.journal;
    if (chore.kind === 'files' && error && this.isCurrent(chore)) this.artifacts.giveUp(chore.key, error);
    if (!('identity' in chore)) return;
    const step = {
      type: error ? `${chore.kind}_failed` : FIELDS[chore.kind],
      detail: { targetId: targetIdOf(chore.identity), code: error?.code },
    };
    if (chore.key === undefined) events.append(step);
    else
      turns.change(turns.get(chore.key), { [FIELDS[chore.kind]]: { state: error ? 'failed' : 'done', error } }, step);
  }

  private async keepTitle(chore: Change): Promise<void> {
    const { journal, signals, settings, log } = this.base;
    if (chore.key === undefined || journal.turns.get(chore.key).identity?.namespace !== 'chatgpt.bootstrap') return;
    for (const units of TITLE_CHECKS) {
      await signals.pause(settings.config.timing.confirmMs * units);
      if (this.isCurrent(chore))
        await this.changes.keepTitle(chore).catch((error: unknown) => log.fault('keeping a title', error));
    }
  }

  private isCurrent(chore: Chore): boolean {
    return this.base.journal.chores.get(nameOfChore(chore))?.id === chore.id;
  }

  private defer(chore: Chore): void {
    this.deferred.add(nameOfChore(chore));
    if (chore.key !== undefined) this.base.signals.fire(TOPICS.news(chore.key));
  }
}
