import { readFileSync, statSync, watchFile } from 'node:fs';
import { Config } from '../../shared/config.js';
import { describeError, type ErrorInfo, TabtetherError } from '../../shared/errors.js';
import { parse } from '../../shared/parse.js';
import type { Settings } from './base.js';
import { type Signals, TOPICS } from './signals.js';

/** Polled, since a watch on the home folder would wake the broker for every write to the journal. */
const POLL_MS = 500;
const MAX_CONFIG_BYTES = 1024 * 1024;

function readConfig(path: string): Config {
  let value: unknown;
  try {
    const file = statSync(path);
    if (!file.isFile() || file.size > MAX_CONFIG_BYTES) throw new Error('it must be a file of at most 1 MB');
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)));
  } catch (error) {
    throw new TabtetherError('config_invalid', `${path} cannot be read as JSON in UTF-8: ${(error as Error).message}.`);
  }
  return parse(Config, value, path, 'config_invalid');
}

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
    try {
      const file = statSync(this.path, { throwIfNoEntry: false });
      const stamp = file ? [file.ino, file.ctimeMs, file.size].join() : '';
      if (stamp === this.stamp) return this.error;
      this.stamp = stamp;
      this.config = file ? readConfig(this.path) : Config.parse({});
      this.error = undefined;
    } catch (error) {
      this.error = describeError('config_invalid', (error as Error).message);
      return this.error;
    }
    this.signals.fire(TOPICS.config);
    return undefined;
  }
}
