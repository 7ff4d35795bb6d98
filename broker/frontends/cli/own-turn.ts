// A turn that a command queues. Ctrl-C withdraws it while it is unsent, and the same command queues it again.
import type { Turn } from '../../../shared/wire/turn.js';
import type { Client } from '../../client/client.js';
import type { AskedTurn } from '../../client/submit.js';
import type { TurnFollower } from './follow-turn.js';
import type { Output } from './terminal/output.js';

/** Aborts at Ctrl-C alone. From this call on, neither that nor SIGTERM ends the process before it has reported. */
export function hearCtrlC(output: Output, pressed = new AbortController()): AbortSignal {
  process.prependOnceListener('SIGINT', () => pressed.abort());
  output.interruption();
  return pressed.signal;
}

/** A turn that `tabtether cancel` ended has another code, and stays as it is. */
async function queueAgainIfWithdrawn(client: Client, turn: AskedTurn): Promise<AskedTurn> {
  if (turn.state !== 'not_sent' || turn.error?.code !== 'withdrawn' || turn.pruned) return turn;
  return { ...(await client.retry(turn.key, { attemptId: turn.attemptId })), secrets: turn.secrets };
}

async function withdraw(client: Client, key: string): Promise<Turn | undefined> {
  const { turns } = await client.cancelMany({ keys: [key], interrupted: true });
  return turns.find(({ state }) => state === 'not_sent');
}

/** Prints the key of the turn that the command has asked for, and follows it. */
export async function followOwnTurn(
  client: Client,
  follower: TurnFollower,
  asked: AskedTurn,
  ctrlC: AbortSignal,
): Promise<void> {
  const turn = ctrlC.aborted ? asked : await queueAgainIfWithdrawn(client, asked);
  // A joined turn is another caller's, and a manual one may have been pasted and sent already.
  const isOurs = !turn.replayed && turn.textToPaste === undefined;
  const withdrawAtCtrlC = async () => (isOurs && ctrlC.aborted ? withdraw(client, turn.key) : undefined);
  await follower.begin(client, { ...turn, ...(await withdrawAtCtrlC()) }, withdrawAtCtrlC);
}
