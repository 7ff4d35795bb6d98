import { statSync, watchFile } from 'node:fs';
import { Config } from '../../shared/config.js';
import { describeError, type ErrorInfo } from '../../shared/errors.js';
import { readConfig } from '../read-config.js';
import type { Settings } from './base.js';
import { type Signals, TOPICS } from './signals.js';

/** Polled, since a watch on the home folder would wake the broker for every write to the journal. */
const POLL_MS = 500;

/** config.json, applied without a restart. While it is broken, the last good settings stay in force. */
export class ConfigFile implements Settings {
  config = Config.parse({});
  private error?: ErrorInfo;
  private stamp = '';

  constructor(
    private readonly path: string,
    private readonly signals: Signals,
  ) {
    this.check();
    watchFile(path, { interval: POLL_MS, persistent: false }, () => this.check());
  }

  check(): ErrorInfo | undefined {
    const earlier = this.error?.message;
    try {
      const file = statSync(this.path, { throwIfNoEntry: false });
      const stamp = file ? [file.ino, file.ctimeMs, file.size].join() : '';
      if (stamp === this.stamp) return this.error;
      this.stamp = stamp;
      this.config = readConfig(this.path);
      this.error = undefined;
    } catch (error) {
      this.error = describeError('config_invalid', (error as Error).message);
      if (this.error.message === earlier) return this.error;
    }
    this.signals.fire(TOPICS.config);
    return this.error;
  }
}
