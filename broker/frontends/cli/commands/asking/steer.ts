import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import { readPrompt } from '../../read-prompt.js';
import type { Output } from '../../terminal/output.js';
import { withClient } from '../../with-client.js';

interface SteerFlags extends WaitFlags {
  key?: string;
  promptFile?: string;
}

export async function steer(
  output: Output,
  key: string,
  argument: string | undefined,
  flags: SteerFlags,
): Promise<void> {
  checkWaitFlags(flags);
  const prompt = await readPrompt(argument, flags.promptFile);
  output.interruption();
  await withClient(async (client) => {
    const turn = await client.steer(key, prompt, { key: flags.key });
    await new TurnFollower(output, flags).begin(client, turn);
  });
}
