// Options that several commands share.

import { type Command, Option } from 'commander';
import { ASK_OPTIONS } from '../../../../shared/wire/ask-options.js';
import { withAskFlags } from './ask-flags.js';
import { collectList, parseDuration, parseSince } from './values.js';

const asInAsk = ({ cli }: { cli: { flag: string; help: string } }) => [cli.flag, cli.help] as const;

export const ACCOUNT = asInAsk(ASK_OPTIONS.account);
export const ALLOW_SECRETS = asInAsk(ASK_OPTIONS.allowSecrets);
export const DRY_RUN = ['--dry-run', 'show what would go, and send nothing'] as const;
export const NO_STDIN = ['--no-stdin', 'leave standard input alone'] as const;
export const CONVERSATION = ['<conversation>', "its URL or id, a turn's key, or current"] as const;

export function withWaitOptions(command: Command): Command {
  command
    .option('--timeout <duration>', 'stop waiting after this long; the turn goes on', parseDuration)
    .addOption(new Option('--stream', 'print the answer as it is written').conflicts('extract'))
    .option('-o, --output <file>', 'write the whole answer to a file, atomically');
  return withAskFlags(command, 'Waiting');
}

export function withDetach(command: Command): Command {
  const detach = new Option('--detach', 'print the key and do not wait').conflicts(['stream', 'output', 'extract']);
  return withWaitOptions(command).addOption(detach);
}

export function withFilters(command: Command): Command {
  return command
    .option('--search <words>', 'only with these words in the key, prompt or answer')
    .option('--prefix <text>', 'only keys that start with this')
    .option('--state <states>', 'only these states, separated by commas', collectList)
    .option('--since <time>', 'only since this time, or this long ago', (typed) => parseSince(typed))
    .option('-c, --conversation <url>', "only in this conversation, or that key's");
}
