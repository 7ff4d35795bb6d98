import { describeError } from '../../../shared/errors.js';
import type { Wait } from '../turns/wait.js';
import type { Registry } from './registry.js';

export function noBrowser(registry: Registry, account: string | undefined): Wait {
  const whose = account === undefined ? 'with the extension' : `of the account ${account}`;
  return {
    waitingFor: 'browser',
    error: registry.mismatchIn(account) ?? describeError('provider_disconnected', `No browser ${whose} is connected.`),
  };
}
