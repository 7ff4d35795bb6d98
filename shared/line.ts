/** One end of a message port, whether the browser's or a test's. */
export interface Line {
  send(message: unknown): void;
  onMessage(listener: (message: unknown) => void): void;
  /** Called when the other end goes, with the browser's reason if it gives one. */
  onClose(listener: (reason?: string) => void): void;
  close(): void;
}

export const PAGE_PORT = 'page';

/** The ids most lately seen, so that a repeated message is acted on once. */
export class SeenIds {
  private readonly ids = new Set<string>();

  isNew(id: string): boolean {
    if (this.ids.has(id)) return false;
    this.ids.add(id);
    if (this.ids.size > 1000) this.ids.delete(this.ids.values().next().value as string);
    return true;
  }
}
