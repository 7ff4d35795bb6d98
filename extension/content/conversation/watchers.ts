import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { WorkerLink } from '../worker-link.js';
import { type Located, locate, type Watched } from './locate.js';
import { stayAwake } from './stay-awake.js';
import { Watcher, type WatcherHost } from './watcher.js';
import type { Witnesses } from './witnesses.js';

/** Unsettled watches are rare. The bound is for a tab that outlives very many. */
const MAX_WATCHERS = 32;

/** The attempts that this document looks out for. */
export class Watchers {
  private readonly byAttempt = new Map<string, Watcher>();
  private readonly host: WatcherHost;
  private letSleep?: () => void;

  constructor(
    witnesses: Witnesses,
    link: WorkerLink,
    documentId: string,
    private readonly onForget = (): void => {},
  ) {
    let sequence = 0;
    this.host = {
      witnesses,
      link,
      documentId,
      nextSequence: () => ++sequence,
      forget: ({ watch }) => this.forget(watch.attemptId),
    };
  }

  isWatching(): boolean {
    return this.byAttempt.size > 0;
  }

  needPage(): boolean {
    return [...this.byAttempt.values()].some(({ needsPage }) => needsPage);
  }

  awaitStream(): boolean {
    return [...this.byAttempt.values()].every(({ isOnItsWay }) => isOnItsWay);
  }

  check(): void {
    for (const watcher of this.byAttempt.values()) watcher.check();
  }

  feed(): void {
    for (const watcher of this.byAttempt.values()) watcher.feed();
  }

  /** Call it just before the click. */
  notePress(watch: Watch): void {
    const { witnesses } = this.host;
    for (const watcher of this.byAttempt.values()) watcher.closePress();
    const ids = [
      ...witnesses.exchanges().map(({ id }) => id),
      ...witnesses.stream.sent().map((one) => one.userMessageId),
    ];
    witnesses.endLoad();
    this.add({ ...watch, beforePress: new Set(ids.filter(Boolean)) });
  }

  watch(watch: Watch, stay: boolean): Sighting {
    const known = this.byAttempt.get(watch.attemptId);
    const watcher = known ?? this.add(watch);
    watcher.watch = this.withLocalKnowledge(watch);
    const sighting = watcher.sightAfresh();
    if (!known && !stay && sighting.status === 'unseen') watcher.end();
    return sighting;
  }

  locate(watch: Watch): Located | undefined {
    return locate(this.host.witnesses, this.withLocalKnowledge(watch));
  }

  private withLocalKnowledge(watch: Watch): Watched {
    const { beforePress, userMessageId, link } = this.byAttempt.get(watch.attemptId)?.watch ?? {};
    return { ...watch, beforePress, link, userMessageId: watch.userMessageId ?? userMessageId };
  }

  private forget(attemptId: string): void {
    this.byAttempt.delete(attemptId);
    this.onForget();
    if (this.isWatching()) return;
    this.letSleep?.();
    this.letSleep = undefined;
  }

  private add(watch: Watched): Watcher {
    const watcher = new Watcher(this.host, watch);
    this.byAttempt.set(watch.attemptId, watcher);
    this.letSleep ??= stayAwake();
    if (this.byAttempt.size > MAX_WATCHERS) this.byAttempt.values().next().value?.end();
    return watcher;
  }
}
