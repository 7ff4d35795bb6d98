import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import type { Output } from '../../terminal/output.js';
import { withClient } from '../../with-client.js';

export async function wait(output: Output, key: string, flags: WaitFlags): Promise<void> {
  checkWaitFlags(flags);
  await withClient(async (client) => {
    const turn = await client.wait(key, { timeoutMs: 0 });
    await new TurnFollower(output, flags).follow(client, turn);
  });
}
