import { existsSync } from 'node:fs';
import { TabtetherError } from '../../../../../shared/errors.js';
import { parseProjectUrl } from '../../../../../shared/identity.js';
import type { AskOptions, Request } from '../../../../client/request.js';
import { splitWords } from '../../expanded-files.js';
import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import { followOwnTurn, hearCtrlC } from '../../own-turn.js';
import { type InputFlags, readInput } from '../../read-prompt.js';
import type { Output } from '../../terminal/output.js';
import { styled } from '../../terminal/screen.js';
import { dryRunView, secretNotes } from '../../views/dry-run.js';
import { note } from '../../views/turn.js';
import { withClient } from '../../with-client.js';

interface AskFlags extends WaitFlags, InputFlags, Omit<AskOptions, 'prompt' | 'files' | 'stdin'> {
  dryRun?: boolean;
}

/** Slips that would otherwise send something else than was meant. */
function checkSlips(output: Output, argument: string | undefined, flags: AskFlags): void {
  if (flags.files && argument !== undefined && argument !== '-' && existsSync(argument)) {
    throw new TabtetherError('invalid_request', `The prompt, ${argument}, is the name of a file.`, {
      fix: 'Add a prompt after the files, or use --prompt-file for a prompt in a file.',
    });
  }
  if (flags.work && (flags.conversation !== undefined || flags.after !== undefined)) {
    output.say(note('--work is only for a new chat. A conversation keeps the mode that it has.'));
  }
}

function optionsOf(flags: AskFlags): Omit<AskOptions, 'prompt'> {
  const { promptFile, stdin, detach, dryRun, timeout, stream, output, ...options } = flags;
  return options;
}

function tellOfFiles(output: Output, { files, secrets }: Pick<Request, 'files' | 'secrets'>): void {
  for (const line of secretNotes(secrets)) output.say(line);
  const piped = files.find(({ path }) => path === 'stdin');
  if (piped && output.stderr.isTerminal) output.say(styled('dim', `with standard input: ${piped.bytes} bytes`));
  const bundled = files.filter(({ sentAs }) => sentAs === 'bundle').map(({ path }) => path);
  const more = bundled.length > 10 ? `, and ${bundled.length - 10} more` : '';
  if (bundled.length > 0)
    output.say(styled('dim', `too long to type, so attached: ${bundled.slice(0, 10).join(', ')}${more}`));
  const uploaded = files.filter(({ sentAs }) => sentAs === 'upload').map(({ path }) => path);
  if (uploaded.length > 0) output.say(styled('dim', `to upload, not bundled as text: ${uploaded.join(', ')}`));
}

async function send(output: Output, request: AskOptions, flags: AskFlags): Promise<void> {
  await withClient(async (client) => {
    if (flags.dryRun) {
      const plan = await client.dryRun(request);
      output.result(plan, () => dryRunView(plan, request));
      for (const line of secretNotes(plan.secrets)) output.say(line);
      return;
    }
    // The follower saves and extracts, once the key is printed.
    const { save, extract, ...asked } = request;
    const ctrlC = new AbortController();
    const onChecked = (checked: Pick<Request, 'files' | 'secrets'>): void => {
      tellOfFiles(output, checked);
      // Until now, Ctrl-C could simply end the process, since nothing was queued.
      hearCtrlC(output, ctrlC);
    };
    const turn = await client.ask(asked, { onChecked });
    const follower = new TurnFollower(output, flags, flags.project && parseProjectUrl(flags.project));
    await followOwnTurn(client, follower, turn, ctrlC.signal);
  });
}

export async function ask(output: Output, words: string[], given: AskFlags, typed: string[]): Promise<void> {
  output.key = given.key;
  const { prompt: argument, files } = splitWords(words, typed, given.promptFile !== undefined);
  const flags = { ...given, files: given.files && [...given.files, ...files] };
  checkSlips(output, argument, flags);
  checkWaitFlags(flags);
  await send(output, { ...optionsOf(flags), ...(await readInput(output, argument, flags)) }, flags);
}
