import { toErrorInfo } from '../../../shared/errors.js';
import type { Result } from '../../../shared/wire/methods.js';
import { countUnderWay, needsOf, type Snapshot } from '../../../shared/wire/screens.js';
import type { Status } from '../../../shared/wire/status.js';
import type { BrokerAccess } from '../link-status.js';

/** A tab can sign out with no event, so the status is read again when a poll runs out. */
const POLL_MS = 60_000;
/** Nor does an event say that a sign-in has ended a trouble, or that a turn now waits for something else. */
const POLL_WHILE_WAITING_MS = 3000;
/** A send is a burst of events. Waiting it out keeps the status query from competing with it. */
const SETTLE_MS = 300;
const AFTER_FAILURE_MS = 10_000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function pollMsAfter(snapshot: Snapshot): number {
  if (!snapshot.connected) return POLL_MS;
  const mayClear = needsOf(snapshot.status).some(({ code }) => code !== 'delivery_unknown');
  return mayClear || countUnderWay(snapshot.status) > 0 ? POLL_WHILE_WAITING_MS : POLL_MS;
}

/** Follows the broker's event feed, and publishes its status after each change. */
export class StatusWatcher {
  /** Counts connections, so that what an earlier one began is dropped. */
  private connection = 0;

  constructor(
    private readonly broker: BrokerAccess,
    private readonly publish: (snapshot: Snapshot) => void,
  ) {
    broker.onStatus(() => void this.follow());
    // The caller's `publish` may use this object, which it does not have yet.
    queueMicrotask(() => void this.follow());
  }

  async refresh(changedKeys?: string[]): Promise<Snapshot> {
    const { connection } = this;
    const snapshot = await this.read(changedKeys);
    if (connection === this.connection) this.publish(snapshot);
    return snapshot;
  }

  private async read(changedKeys?: string[]): Promise<Snapshot> {
    const link = this.broker.status;
    if (!link.connected) return link;
    try {
      return { ...link, status: (await this.broker.call('status', {})) as Status, changedKeys };
    } catch (error) {
      return { connected: false, problem: toErrorInfo(error) };
    }
  }

  private async follow(): Promise<void> {
    const connection = ++this.connection;
    const isCurrent = () => connection === this.connection;
    while (isCurrent()) {
      const first = await this.refresh();
      if (!this.broker.status.connected) return;
      try {
        if (first.connected) await this.poll(first.status.cursor, pollMsAfter(first), isCurrent);
      } catch (error) {
        if (isCurrent()) this.publish({ connected: false, problem: toErrorInfo(error) });
      }
      if (isCurrent()) await pause(AFTER_FAILURE_MS);
    }
  }

  private async poll(from: number, firstMs: number, isCurrent: () => boolean): Promise<void> {
    for (let [cursor, timeoutMs] = [from, firstMs]; isCurrent(); ) {
      const reply = (await this.broker.call('events', { cursor, limit: 1000, timeoutMs })) as Result<'events'>;
      cursor = reply.cursor;
      await pause(SETTLE_MS);
      const keys = reply.events.flatMap(({ key }) => key ?? []);
      // A pause, or the passing of time, can change what any turn waits for.
      const isAboutTurns = keys.length > 0 && keys.length === reply.events.length;
      if (isCurrent()) timeoutMs = pollMsAfter(await this.refresh(isAboutTurns ? [...new Set(keys)] : undefined));
    }
  }
}
