import type { Output } from '../terminal/output.js';
import { statusView } from '../views/status.js';
import { withClient } from '../with-client.js';

export async function status(output: Output): Promise<void> {
  const current = await withClient((client) => client.status());
  output.result(current, () => statusView(current, output.stdout.columns));
}
