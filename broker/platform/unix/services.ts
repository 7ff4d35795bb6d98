import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import type { Home } from '../../home.js';
import type { Machine } from '../machine.js';
import { homeId, type Service } from '../platform.js';

/** The usual home's services have plain names, and any other's carry its id. */
export function serviceName({ userHome }: Machine, home: Home, name: Service['name']): string {
  return home.dir === join(userHome, '.tabtether') ? `tabtether-${name}` : `tabtether-${name}-${homeId(home.dir)}`;
}

export function serviceFailed(words: string[], reason: string, file: string): TabtetherError {
  return new TabtetherError('service_failed', `${file} is written, but \`${words.join(' ')}\` failed: ${reason}`);
}
