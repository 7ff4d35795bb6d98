import type { Exchange } from './exchange.js';

/** By the page alone, where a message that is added to a running turn is drawn like any later prompt. */
export class Steers {
  private readonly running = new Set<string | undefined>();
  private readonly steered = new Set<string | undefined>();

  /** `certain` if the next prompt was seen to appear while this turn ran, `likely` if the turn was left unfinished. */
  note({ id, shown }: Exchange, next: Exchange | undefined): 'certain' | 'likely' | undefined {
    const status = shown?.status();
    if (!next) {
      if (status === 'running' && id) this.running.add(id);
      else this.running.delete(id);
      return undefined;
    }
    // A prompt that arrives together with its reply was sent elsewhere, at some other time.
    if (this.running.delete(id) && !next.shown?.answer()) this.steered.add(id);
    if (status === 'stopped' || status === 'failed') return undefined;
    if (this.steered.has(id)) return 'certain';
    return status !== 'done' && shown?.hasReply() ? 'likely' : undefined;
  }
}
