import { toErrorInfo } from '../../shared/errors.js';
import type { Connection } from './broker-link.js';
import type { TabBook } from './tab-book.js';

/** Sends the whole list of tabs whenever one changes. Changes that come while one is out share the next. */
export class Heartbeats {
  private sequence = 0;
  private isSending = false;
  private isDirty = false;
  private sent = '';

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
    const conversations = this.book.reports();
    const json = JSON.stringify(conversations);
    if (json === this.sent) return undefined;
    this.sent = json;
    return this.connection.provide('heartbeat', {
      providerId: this.providerId,
      providerInstanceId: this.book.runId,
      observedAt: new Date().toISOString(),
      sequence: ++this.sequence,
      conversations,
    });
  }
}
