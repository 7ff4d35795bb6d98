import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import { followOwnTurn, hearCtrlC } from '../../own-turn.js';
import { type InputFlags, readInput } from '../../read-prompt.js';
import type { Output } from '../../terminal/output.js';
import { secretNotes } from '../../views/dry-run.js';
import { withClient } from '../../with-client.js';

interface SteerFlags extends WaitFlags, InputFlags {
  key?: string;
  file?: string[];
  allowSecrets?: boolean;
}

export async function steer(
  output: Output,
  runningKey: string,
  argument: string | undefined,
  flags: SteerFlags,
): Promise<void> {
  checkWaitFlags(flags);
  const { prompt, promptSource, stdin, files } = await readInput(output, argument, { ...flags, files: flags.file });
  const { key, allowSecrets } = flags;
  const ctrlC = hearCtrlC(output);
  await withClient(async (client) => {
    const turn = await client.steer(runningKey, prompt, { key, promptSource, stdin, files, allowSecrets });
    for (const line of secretNotes(turn.secrets ?? [])) output.say(line);
    await followOwnTurn(client, new TurnFollower(output, flags), turn, ctrlC);
  });
}
