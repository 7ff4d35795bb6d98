import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import type { Output } from '../../terminal/output.js';
import { withClient } from '../../with-client.js';

export async function resend(output: Output, key: string, flags: WaitFlags & { key?: string }): Promise<void> {
  checkWaitFlags(flags);
  output.progress.show('checking that ChatGPT does not have the prompt');
  await withClient(async (client) => {
    const turn = await client.resend(key, { key: flags.key });
    await new TurnFollower(output, flags).begin(client, turn);
  });
}
