import { toErrorInfo } from '../../shared/errors.js';
import type { Connection } from './broker-link.js';
import type { TabBook } from './tab-book.js';

/** Sends the list of tabs whenever one changes. Changes that come while one is out share the next. */
export class Heartbeats {
  private sequence = 0;
  private isSending = false;
  private isDirty = false;
  private acknowledged = 0;
  /** By tab, its last report and the first heartbeat that had it. */
  private sent?: Map<number, { json: string; since: number }>;

  constructor(
    private readonly connection: Connection,
    private readonly book: TabBook,
    private readonly providerId: string,
  ) {}

  changed(): void {
    this.isDirty = true;
    if (this.isSending) return;
    this.isSending = true;
    this.drain().catch((error: unknown) => this.connection.close(toErrorInfo(error)));
  }

  /** Sends at once, and gives the number of the heartbeat that shows the tabs as they are now. */
  flush(): number {
    this.beat()?.catch((error: unknown) => this.connection.close(toErrorInfo(error)));
    return this.sequence;
  }

  private async drain(): Promise<void> {
    for (let beat = this.beat(); beat; beat = this.beat()) await beat;
    this.isSending = false;
  }

  private beat(): Promise<unknown> | undefined {
    if (!this.isDirty) return undefined;
    this.isDirty = false;
    const sequence = this.sequence + 1;
    const tabs = this.book.reports().map((report) => {
      const [json, before] = [JSON.stringify(report), this.sent?.get(report.tabId)];
      return { report, json, since: json === before?.json ? before.since : sequence };
    });
    if (tabs.length === this.sent?.size && tabs.every(({ since }) => since < sequence)) return undefined;
    this.sent = new Map(tabs.map(({ report, json, since }) => [report.tabId, { json, since }]));
    this.sequence = sequence;
    const reply = this.connection.provide('heartbeat', {
      providerId: this.providerId,
      providerInstanceId: this.book.runId,
      observedAt: new Date().toISOString(),
      sequence,
      // Otherwise every change of one tab would cost in proportion to the number of tabs.
      conversations: tabs.map(({ report, since }) => (since <= this.acknowledged ? report.tabId : report)),
    });
    return reply.then(() => {
      this.acknowledged = Math.max(this.acknowledged, sequence);
    });
  }
}
