import type { Output } from '../terminal/output.js';
import { withClient } from '../with-client.js';

export async function forget(
  output: Output,
  keys: string[],
  { conversation }: { conversation?: string },
): Promise<void> {
  if (keys.length === 1) output.soughtKey = keys[0];
  output.progress.show('erasing');
  const result = await withClient((client) => client.forget({ keys, conversation }));
  output.result(result, () => result.turns.map(({ key }) => `${key}: forgotten\n`));
  if (output.json) return;
  output.say('What was sent is still in ChatGPT, until you delete the chat there.');
  if (result.setAside)
    output.say(`The earlier journals in ${result.setAside} were not changed, and may hold the text.`);
}
