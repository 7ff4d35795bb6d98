import { readFileSync, statSync } from 'node:fs';
import { Config } from '../shared/config.js';
import { TabtetherError } from '../shared/errors.js';
import { parse } from '../shared/parse.js';
import { decodeText } from './decode-text.js';

const MAX_CONFIG_BYTES = 1024 * 1024;

/** A file that is absent or empty gives the defaults. */
export function readConfig(path: string): Config {
  let value: unknown;
  try {
    const file = statSync(path, { throwIfNoEntry: false });
    if (file && (!file.isFile() || file.size > MAX_CONFIG_BYTES)) throw new Error('it must be a file of at most 1 MB');
    value = JSON.parse((file && decodeText(readFileSync(path)).trim()) || '{}');
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, ' ');
    throw new TabtetherError('config_invalid', `${path} cannot be read as JSON: ${cause}.`);
  }
  return parse(Config, value, path, 'config_invalid');
}
