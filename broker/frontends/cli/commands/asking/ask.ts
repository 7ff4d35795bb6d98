import { existsSync } from 'node:fs';
import { TabtetherError } from '../../../../../shared/errors.js';
import { parseProjectUrl } from '../../../../../shared/identity.js';
import type { AskOptions, Request } from '../../../../client/request.js';
import { checkWaitFlags, TurnFollower, type WaitFlags } from '../../follow-turn.js';
import { readAttachedInput, readPrompt, watchForInput } from '../../read-prompt.js';
import type { Output } from '../../terminal/output.js';
import { styled } from '../../terminal/screen.js';
import { dryRunView, secretNotes } from '../../views/dry-run.js';
import { note } from '../../views/turn.js';
import { withClient } from '../../with-client.js';

interface AskFlags extends WaitFlags, Omit<AskOptions, 'prompt' | 'files' | 'sendByMs'> {
  promptFile?: string;
  file?: string[];
  sendBy?: number;
  dryRun?: boolean;
}

const isPromptPiped = (argument: string | undefined, { promptFile }: AskFlags): boolean =>
  (argument ?? promptFile ?? '-') === '-';

/** Slips that would otherwise send something else than was meant. */
function checkSlips(output: Output, argument: string | undefined, flags: AskFlags): void {
  if (flags.file && argument !== undefined && argument !== '-' && existsSync(argument)) {
    throw new TabtetherError('invalid_request', `The prompt, ${argument}, is the name of a file.`, {
      fix: 'Put quotes around a glob after --file, and use --prompt-file for a prompt in a file.',
    });
  }
  if (flags.file?.includes('-') && isPromptPiped(argument, flags)) {
    throw new TabtetherError('invalid_request', 'Standard input cannot be both the prompt and a file.', {
      fix: 'Give the prompt as an argument, or with --prompt-file.',
    });
  }
  if (flags.work && (flags.conversation !== undefined || flags.after !== undefined)) {
    output.say(note('--work is only for a new chat. A conversation keeps the mode that it has.'));
  }
}

async function requestOf(argument: string | undefined, flags: AskFlags): Promise<AskOptions> {
  const { promptFile, file, sendBy, marker, detach, dryRun, timeout, stream, output, ...shared } = flags;
  const prompt = await readPrompt(argument, promptFile);
  const stdin = file?.includes('-') ? await readAttachedInput() : undefined;
  return { ...shared, prompt, files: file, stdin, sendByMs: sendBy, marker: marker === false ? false : undefined };
}

function tellOfFiles(output: Output, { files, secrets }: Pick<Request, 'files' | 'secrets'>): void {
  for (const line of secretNotes(secrets)) output.say(line);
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
    const onChecked = (checked: Pick<Request, 'files' | 'secrets'>): void => {
      tellOfFiles(output, checked);
      // From here on, Ctrl-C must not end the process before it has printed the key.
      output.interruption();
    };
    const turn = await client.ask({ ...asked, fetchFiles: save !== undefined || undefined }, { onChecked });
    await new TurnFollower(output, flags, flags.project && parseProjectUrl(flags.project)).begin(client, turn);
  });
}

export async function ask(output: Output, argument: string | undefined, flags: AskFlags): Promise<void> {
  checkSlips(output, argument, flags);
  checkWaitFlags(flags);
  const request = await requestOf(argument, flags);
  const tell = (): void => output.say(note('Standard input is not sent. To attach it, add --file -'));
  const watch = isPromptPiped(argument, flags) || request.stdin ? undefined : watchForInput(tell);
  await send(output, request, flags).finally(() => watch?.stop());
}
