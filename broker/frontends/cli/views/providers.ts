import type { ProviderInfo } from '../../../../shared/wire/status.js';
import { type Styled, styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { ago } from './time.js';

function stateOf({ connected, signedIn, lastSeenAt }: ProviderInfo): Styled {
  if (!connected) return styled('yellow', `gone, last seen ${ago(lastSeenAt)}`);
  return signedIn === false ? styled('red', 'signed out') : styled('green', 'connected');
}

export function providersView(providers: ProviderInfo[], columns: number, refusedIds: string[] = []): Text {
  if (providers.length === 0) return 'No browser has connected yet. `tabtether setup` prints the steps.\n';
  const rows = providers.map((provider) => [
    provider.id,
    provider.account === provider.id ? '(its own)' : provider.account,
    refusedIds.includes(provider.id) ? styled('red', 'another build') : stateOf(provider),
    String(provider.tabs),
    provider.browserProduct,
  ]);
  return table(rows, { headings: ['PROVIDER', 'ACCOUNT', 'STATE', 'TABS', 'BROWSER'], columns });
}
