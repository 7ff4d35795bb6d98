import { TabtetherError } from '../../../shared/errors.js';
import type { AskOptions } from '../../client/request.js';
import { readPipedInput, readWholeInput, tellIfSlow } from './piped-input.js';
import type { Output } from './terminal/output.js';

export interface InputFlags {
  promptFile?: string;
  files?: string[];
  /** False for --no-stdin. */
  stdin?: boolean;
  timeout?: number;
}

type Input = Pick<AskOptions, 'prompt' | 'promptSource' | 'files' | 'stdin'>;

const STANDARD_INPUT = /^(-|\/dev\/stdin|\/dev\/fd\/0)$/;

export const readPromptFile = async (path: string): Promise<string> =>
  (await import('../../client/files/read-input.js')).readPromptFile(path);

function checkSources(argument: string | undefined, { promptFile, stdin }: InputFlags): void {
  if (argument !== undefined && promptFile !== undefined) {
    throw new TabtetherError('invalid_request', 'There is both a prompt and a --prompt-file.', {
      fix: 'Give one of them; --file attaches a file to a prompt. Put quotes around a glob.',
    });
  }
  if ((argument ?? promptFile) === undefined && (stdin === false || process.stdin.isTTY)) {
    throw new TabtetherError('prompt_required', 'There is no prompt.', {
      fix: 'Give it as an argument, with --prompt-file, or on standard input.',
    });
  }
}

/** The prompt, from the argument, a file or standard input. Beside the first two, piped input is the file `-`. */
export async function readInput(output: Output, argument: string | undefined, flags: InputFlags): Promise<Input> {
  checkSources(argument, flags);
  const { promptFile, files } = flags;
  if (argument === undefined ? STANDARD_INPUT.test(promptFile ?? '-') : argument === '-') {
    if (!files?.includes('-')) {
      return { prompt: await tellIfSlow(output, readPromptFile('-')), promptSource: 'stdin', files };
    }
    throw new TabtetherError('invalid_request', 'Standard input cannot be both the prompt and a file.', {
      fix: 'Give the prompt as an argument, or with --prompt-file.',
    });
  }
  const asked = { prompt: argument ?? (await readPromptFile(promptFile ?? '')), promptSource: promptFile, files };
  if (files?.includes('-')) return { ...asked, stdin: await tellIfSlow(output, readWholeInput()) };
  const stdin = flags.stdin === false ? undefined : await readPipedInput(output, flags.timeout);
  return stdin ? { ...asked, stdin, files: [...(files ?? []), '-'] } : asked;
}
