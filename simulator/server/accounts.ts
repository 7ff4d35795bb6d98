import type { IncomingHttpHeaders } from 'node:http';
import type { Settings } from '../settings.js';
import { pageAccountHeader } from '../wire.js';

/** Whose request this is. A page that loaded before another account signed in fares as `earlierPages` says. */
export function identify(settings: Settings, endpointAccount: string, headers: IncomingHttpHeaders) {
  const account = settings.account || endpointAccount;
  const loadedAs = decodeURIComponent(String(headers[pageAccountHeader] ?? '')) || account;
  const expired = loadedAs !== account && settings.earlierPages === 'expired';
  return {
    endpointAccount,
    account: settings.earlierPages === 'newAccount' ? account : loadedAs,
    settings: expired ? { ...settings, session: 'expired' as const } : settings,
  };
}
