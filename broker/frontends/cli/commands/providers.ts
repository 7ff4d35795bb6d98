import type { Params } from '../../../../shared/wire/methods.js';
import type { Output } from '../terminal/output.js';
import { providersView } from '../views/providers.js';
import { withClient } from '../with-client.js';

export async function providers(output: Output, change: Params<'providers'>): Promise<void> {
  const result = await withClient((client) => client.providers(change));
  output.result(result, () => providersView(result.providers, output.stdout.columns));
}
