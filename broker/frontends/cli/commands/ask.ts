import { existsSync, fstatSync } from 'node:fs';
import { TabtetherError } from '../../../../shared/errors.js';
import { parseProjectUrl } from '../../../../shared/identity.js';
import { isUnderWay, type Turn } from '../../../../shared/wire/turn.js';
import { type AskOptions, dryRun, withRequest } from '../../../client/request.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import { TurnFollower, type WaitFlags } from '../follow-turn.js';
import { checkOutputFile } from '../output-file.js';
import { readPrompt } from '../read-prompt.js';
import type { Output } from '../terminal/output.js';
import { styled } from '../terminal/screen.js';
import { dryRunView } from '../views/dry-run.js';
import { remarksOn } from '../views/turn.js';
import { withClient } from '../with-client.js';

interface AskFlags extends WaitFlags, Omit<AskOptions, 'prompt' | 'files' | 'sendByMs'> {
  promptFile?: string;
  file?: string[];
  sendBy?: number;
  detach?: boolean;
  dryRun?: boolean;
}

/** Two slips of the shell that would otherwise send something else than was meant. */
function checkShellSlips(output: Output, argument: string | undefined, flags: AskFlags): void {
  if (argument === undefined || argument === '-') return;
  if (flags.file && existsSync(argument)) {
    throw new TabtetherError('invalid_request', `The prompt, ${argument}, is the name of a file.`, {
      fix: 'Put quotes around a glob after --file, and use --prompt-file for a prompt in a file.',
    });
  }
  const input = fstatSync(0);
  if (input.isFIFO() || (input.isFile() && input.size > 0)) {
    output.say([styled('yellow', 'note'), ': The prompt is the argument, so standard input is not read.']);
  }
}

async function requestOf(argument: string | undefined, flags: AskFlags): Promise<AskOptions> {
  const { promptFile, file, sendBy, marker, detach, dryRun, timeout, stream, output, ...shared } = flags;
  const prompt = await readPrompt(argument, promptFile);
  return { ...shared, prompt, files: file, sendByMs: sendBy, marker: marker === false ? false : undefined };
}

function leave(output: Output, turn: Turn): void {
  process.exitCode = isUnderWay(turn.state) ? EXIT.ok : exitCodeOf(turn);
  output.result(turn, () => `${turn.key}\n`);
  if (!output.json) for (const remark of remarksOn(turn)) output.say(remark);
}

export async function ask(output: Output, argument: string | undefined, flags: AskFlags): Promise<void> {
  checkShellSlips(output, argument, flags);
  if (flags.output !== undefined) checkOutputFile(flags.output);
  const request = await requestOf(argument, flags);
  if (flags.dryRun) {
    const plan = await dryRun(request);
    return output.result(plan, () => dryRunView(plan, request));
  }

  // The request is checked and its files are read before a broker is started.
  const { turn, signal } = await withRequest(request, (params, files) => {
    const uploaded = files.filter(({ sentAs }) => sentAs === 'upload').map(({ path }) => path);
    if (uploaded.length > 0) output.say(styled('dim', `to upload, not bundled as text: ${uploaded.join(', ')}`));
    return withClient(async (client) => {
      // From here on, Ctrl-C must not end the process before it has printed the key.
      const signal = output.interruption();
      return { turn: await client.ask(params), signal };
    });
  });
  output.key = turn.key;
  output.say(styled('dim', `key: ${turn.key}`));
  if (turn.replayed) output.say(styled('dim', 'This request is already known, so it is not sent again.'));

  const follower = new TurnFollower(output, flags, flags.project && parseProjectUrl(flags.project));
  follower.announce(turn);
  if (flags.detach) return leave(output, turn);
  await withClient((client) => follower.follow(client, turn, signal));
}
