import * as z from 'zod/mini';
import { toErrorInfo } from '../../shared/errors.js';
import { type Line, SeenIds } from '../../shared/line.js';
import { BUILD, PROTOCOL_VERSION } from '../../shared/version.js';
import { type Reply, Request } from '../../shared/wire/envelope.js';
import { DocumentState } from '../../shared/wire/page-reports.js';
import type { PageSettings } from '../../shared/wire/provider/command-parts.js';
import type { ToPage } from '../../shared/wire/provider/commands.js';
import { COMMANDS, type Command, type CommandResult } from '../../shared/wire/provider/commands.js';
import { RELAYED_METHODS } from '../../shared/wire/provider/provider.js';
import { BrokerLink, type Connection, notConnected } from './broker-link.js';
import type { BrowserTabs } from './browser-tabs.js';
import type { Drawing } from './drawing.js';
import { Heartbeats } from './heartbeats.js';
import { TabBook } from './tab-book.js';
import { TabCommands, tabLost } from './tab-commands.js';

export interface Surroundings {
  tabs: BrowserTabs;
  drawing: Drawing;
  connectNative(): Line;
  /** Lasts as long as the browser profile. */
  providerId: Promise<string>;
  browserProduct: string;
}

const FromPage = z.union([
  z.object({ document: DocumentState }),
  z.object({ needsFrames: z.boolean(), isUndrawn: z.optional(z.boolean()) }),
  z.extend(Request, { method: z.enum(RELAYED_METHODS) }),
]);

/** One browser profile as the broker sees it. It keeps nothing that its death would lose. */
export class Provider {
  readonly link: BrokerLink;
  private readonly book: TabBook;
  private readonly tabCommands: TabCommands;
  private readonly pages = new Set<Line>();
  /** The pages that ask to be drawn, with their tabs. */
  private readonly needFrames = new Map<Line, number>();
  private readonly seen = new SeenIds();
  private settings?: PageSettings;
  private heartbeats?: Heartbeats;

  constructor(private readonly surroundings: Surroundings) {
    this.book = new TabBook(surroundings.tabs);
    this.tabCommands = new TabCommands(surroundings.tabs, this.book);
    this.link = new BrokerLink(surroundings.connectNative, (connection) => this.serve(connection));
    this.link.connect();
  }

  acceptPage(tabId: number, line: Line): void {
    const { book } = this;
    this.pages.add(line);
    line.onMessage((given) => {
      const message = FromPage.safeParse(given).data;
      if (message && 'document' in message) void book.ready.then(() => book.notePage(tabId, line, message.document));
      else if (message && 'needsFrames' in message && message.isUndrawn) this.surroundings.drawing.useScript(tabId);
      else if (message && 'needsFrames' in message) this.noteNeed(line, message.needsFrames ? tabId : undefined);
      else if (message) void book.ready.then(() => this.relay(message)).then(line.send);
    });
    line.onClose(() => {
      this.pages.delete(line);
      this.noteNeed(line, undefined);
      void book.ready.then(() => book.dropPage(tabId, line));
    });
    if (this.settings) line.send({ settings: this.settings } satisfies ToPage);
  }

  private noteNeed(line: Line, tabId: number | undefined): void {
    if (tabId === undefined) this.needFrames.delete(line);
    else this.needFrames.set(line, tabId);
    void this.book.ready.then(() => this.draw());
  }

  /** A person's tab is never drawn, whatever its page asks for. */
  private draw(): void {
    const owned = [...this.needFrames].filter(([, tabId]) => this.book.claimOf(tabId).ownerToken);
    this.surroundings.drawing.draw(new Map(owned.map(([line, tabId]) => [tabId, line])));
  }

  private async relay({ id, method, params }: Extract<z.output<typeof FromPage>, { id: unknown }>): Promise<Reply> {
    try {
      if (!this.link.connection) throw notConnected();
      // A report must not overtake the change of its tab that came before it.
      this.heartbeats?.flush();
      return { id, ok: true, result: await this.link.connection.provide(method, params) };
    } catch (error) {
      return { id, ok: false, error: toErrorInfo(error) };
    }
  }

  private async serve(connection: Connection): Promise<void> {
    const { book, link, surroundings } = this;
    const [providerId] = await Promise.all([surroundings.providerId, book.ready]);
    const { settings } = await connection.provide('register', {
      protocol: PROTOCOL_VERSION,
      build: BUILD,
      providerId,
      providerInstanceId: book.runId,
      browserProduct: surroundings.browserProduct,
      capabilities: Object.keys(COMMANDS),
    });
    const heartbeats = new Heartbeats(connection, book, providerId);
    this.heartbeats = heartbeats;
    book.onChange = () => heartbeats.changed();
    heartbeats.changed();
    link.setStatus({ connected: true, providerId });
    this.configure(settings);
    for (;;) {
      const claimed = await connection.provide('claim', {});
      if (claimed.settings) this.configure(claimed.settings);
      for (const command of claimed.commands) {
        if (this.seen.isNew(command.commandId)) void this.take(command, connection, heartbeats);
      }
    }
  }

  private configure(settings: PageSettings): void {
    this.settings = settings;
    this.surroundings.drawing.configure(settings.draw);
    for (const line of this.pages) line.send({ settings } satisfies ToPage);
  }

  private async take(command: Command, connection: Connection, heartbeats: Heartbeats): Promise<void> {
    const result = await this.carryOut(command, heartbeats).catch((error: unknown): CommandResult => {
      const { code, message, retryable } = toErrorInfo(error);
      // The browser's own errors here mean that a tab went, or was being dragged, at that moment.
      return {
        kind: 'failed',
        code: code === 'internal_error' ? 'tab_lost' : code,
        message,
        retryable,
        failoverSafe: true,
      };
    });
    // If this is lost, so is the connection, and the broker starts the work again.
    if (result) await connection.provide('complete', { commandId: command.commandId, result }).catch(() => {});
  }

  /** A page's command has no result here: the page completes it itself. */
  private async carryOut(command: Command, heartbeats: Heartbeats): Promise<CommandResult | undefined> {
    if (command.kind === 'ensure') {
      const tabId = await this.tabCommands.ensure(command);
      this.draw();
      return { kind: 'ensured', tabId, sequence: heartbeats.flush() };
    }
    if (command.kind === 'close') {
      await this.tabCommands.close(command);
      return { kind: 'closed', sequence: heartbeats.flush() };
    }
    const line = this.book.lineTo(Number(command.providerBinding.tabId), command.providerBinding.documentId);
    if (!line) throw tabLost();
    const { changes, isUrgent } = COMMANDS[command.kind];
    line.send({ command, changes, isUrgent } satisfies ToPage);
    return undefined;
  }
}
