import type { Exchange } from './exchange.js';

/**
 * `certain`: the next prompt was seen to appear while the turn ran. `likely`: the turn was left unfinished.
 * `possible`: the turn's end, the next prompt and its reply were all drawn at once.
 */
export type Steer = 'certain' | 'likely' | 'possible';

/** By the page alone, where a message that is added to a running turn is drawn like any later prompt. */
export class Steers {
  private readonly running = new Set<string | undefined>();
  private readonly steered = new Map<string | undefined, Steer>();

  note({ id, shown }: Exchange, next: Exchange | undefined): Steer | undefined {
    const status = shown?.status();
    if (!next) {
      if (status === 'running' && id) this.running.add(id);
      else if (status !== 'paused') this.running.delete(id);
      return undefined;
    }
    if (this.running.delete(id)) this.steered.set(id, next.shown?.answer() ? 'possible' : 'certain');
    if (status === 'stopped' || status === 'failed') return undefined;
    const seen = this.steered.get(id);
    return seen !== 'certain' && status !== 'done' && shown?.hasReply() ? 'likely' : seen;
  }
}
