import { resendOrFind } from '../../../resend.js';
import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import { followOwnTurn, hearCtrlC } from '../../own-turn.js';
import type { Output } from '../../terminal/output.js';
import { withClient } from '../../with-client.js';

export async function resend(output: Output, key: string, flags: WaitFlags & { key?: string }): Promise<void> {
  checkWaitFlags(flags);
  output.progress.show('checking what ChatGPT has of the turn');
  // The broker queues the new turn when its check ends, whether or not this process is still there.
  const ctrlC = hearCtrlC(output);
  const tell = (): void => output.say('Waiting for the check to end, to withdraw the new turn before it is sent.');
  ctrlC.addEventListener('abort', tell);
  await withClient(async (client) => {
    const turn = await resendOrFind(client, key, flags.key);
    ctrlC.removeEventListener('abort', tell);
    await followOwnTurn(client, new TurnFollower(output, flags), turn, ctrlC);
  });
}
