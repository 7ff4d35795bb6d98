import { isUnderWay } from '../../../../../shared/wire/turn.js';
import { countdown } from '../../../../client/waiting.js';
import { EXIT } from '../../exit-codes.js';
import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import type { Output } from '../../terminal/output.js';
import { withClient } from '../../with-client.js';

export async function compact(
  output: Output,
  conversation: string,
  flags: WaitFlags & { key?: string; account?: string },
): Promise<void> {
  checkWaitFlags(flags);
  output.progress.show('waiting for the summary');
  await withClient(async (client) => {
    const { key, account, timeout } = flags;
    const timeLeft = countdown(timeout);
    const turn = await client.compact(conversation, { key, account, timeoutMs: timeout });
    const isSummary = /\/summary(~\w+)?$/.test(turn.key) && turn.key !== key;
    if (!isSummary || !isUnderWay(turn.state))
      return new TurnFollower(output, { ...flags, timeout: timeLeft() }).begin(client, turn);
    process.exitCode = EXIT.underWay;
    output.result(turn, () => '');
    output.say('The summary is not ready. Run the same command again, which sends nothing twice.');
  });
}
