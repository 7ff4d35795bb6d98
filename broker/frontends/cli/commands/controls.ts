import { TabtetherError } from '../../../../shared/errors.js';
import { isUnderWay, type Turn } from '../../../../shared/wire/turn.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import { withSuggestions } from '../mistyped-key.js';
import type { Output } from '../terminal/output.js';
import { styled } from '../terminal/screen.js';
import { keyArgument } from '../terminal/text.js';
import { remarksOn } from '../views/remarks.js';
import { activityOf, describeWait, stateLabel, waitCommand } from '../views/turn.js';
import { withClient } from '../with-client.js';

function report(output: Output, turn: Turn, exitCode: number): void {
  process.exitCode = exitCode;
  output.result(turn, () => [`${turn.key}: `, styled(stateLabel(turn.state).style, activityOf(turn)), '\n']);
  if (output.json) return;
  for (const remark of [describeWait(turn), ...remarksOn(turn)]) if (remark) output.say(remark);
  if (isUnderWay(turn.state) || turn.answer) output.say(`For the answer: ${waitCommand(turn.key)}`);
}

async function cancelAll(output: Output, prefix: string): Promise<void> {
  const result = await withClient((client) => client.cancelMany({ prefix }));
  const withdrawn = result.turns.filter(({ state }) => state === 'not_sent');
  output.result(result, () => withdrawn.map(({ key }) => [`${key}: `, stateLabel('not_sent'), '\n']));
  if (output.json) return;
  const late = result.turns.length - withdrawn.length;
  output.say(withdrawn.length > 0 ? `Withdrawn: ${withdrawn.length}.` : 'No unsent turn has a key with this prefix.');
  if (late > 0) output.say(`Already sent, and left as they are: ${late}.`);
}

/** Succeeds only if the turn is unsent, so that a script may then send another in its place. */
export async function cancel(output: Output, key: string | undefined, { prefix }: { prefix?: string }): Promise<void> {
  if (key === undefined && prefix !== undefined) return cancelAll(output, prefix);
  if (key === undefined || prefix !== undefined)
    throw new TabtetherError('invalid_request', 'Give either a key or --prefix.');
  const turn = await withClient(async (client) => withSuggestions(output, client, await client.cancel(key)));
  if (turn.state === 'not_sent') return report(output, turn, EXIT.ok);
  const instead = isUnderWay(turn.state) ? ` To press Stop: tabtether stop ${keyArgument(key)}` : '';
  output.say(`It is too late to withdraw this turn.${instead}`);
  report(output, turn, exitCodeOf(turn) || EXIT.other);
}

export async function stop(output: Output, key: string): Promise<void> {
  const turn = await withClient(async (client) => withSuggestions(output, client, await client.stop(key)));
  report(output, turn, isUnderWay(turn.state) || turn.state === 'unknown' ? exitCodeOf(turn) : EXIT.ok);
}

export async function retry(output: Output, key: string): Promise<void> {
  const turn = await withClient((client) => client.retry(key));
  report(output, turn, isUnderWay(turn.state) ? EXIT.ok : exitCodeOf(turn));
}

export async function recheck(output: Output, key: string): Promise<void> {
  output.progress.show('looking for the turn');
  const turn = await withClient((client) => client.recheck(key));
  report(output, turn, exitCodeOf(turn));
}

export async function resolve(
  output: Output,
  key: string,
  verdict: { conversation?: string; abandon?: boolean },
): Promise<void> {
  if ((verdict.conversation !== undefined) === Boolean(verdict.abandon)) {
    throw new TabtetherError('invalid_request', 'A verdict is either --conversation URL or --abandon.', {
      fix: 'Look for the prompt in ChatGPT. Name its conversation, or give the turn up.',
    });
  }
  output.progress.show('resolving the turn');
  const turn = await withClient((client) => client.resolve(key, verdict));
  report(output, turn, turn.state === 'unknown' ? EXIT.unknown : EXIT.ok);
}

export async function setPaused(output: Output, verb: 'pause' | 'resume'): Promise<void> {
  const result = await withClient((client) => client[verb]());
  output.result(result, () => (result.paused ? 'Sending is paused until `tabtether resume`.\n' : 'Sending is on.\n'));
}
