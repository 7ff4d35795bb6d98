// Options that several commands share.
import { type Command, Option } from 'commander';
import { collectList, parseDuration, parseSince } from './values.js';

export const ACCOUNT = ['--account <name>', 'the account, if several are connected'] as const;
export const ALLOW_SECRETS = ['--allow-secrets', 'send a key, token or password all the same'] as const;
export const NO_STDIN = ['--no-stdin', 'leave standard input alone'] as const;
export const CONVERSATION = ['<conversation>', "its URL or id, or a turn's key"] as const;

export function withComposerOptions(command: Command): Command {
  return command
    .option('-m, --model <name>', 'a model, as `tabtether models` names it')
    .option('--effort <name>', 'a thinking effort, as `tabtether models` names it')
    .addOption(new Option('--tool <name>', "one of ChatGPT's tools").choices(['search', 'research', 'image']))
    .option('--app <name>', 'a connected app, as the + menu names it')
    .option(...ALLOW_SECRETS)
    .option('--no-marker', 'omit the line by which a lost turn is found');
}

export function withNewChatOptions(command: Command): Command {
  return command
    .option('--project <url>', 'start a new chat in this project')
    .option('--work', 'start a new chat in Work mode')
    .option('--temporary', 'start a chat that ChatGPT does not keep')
    .option(...ACCOUNT);
}

export function withWaitOptions(command: Command): Command {
  return command
    .option('--timeout <duration>', 'stop waiting after this long; the turn goes on', parseDuration)
    .option('--stream', 'print the answer as it is written')
    .option('-o, --output <file>', 'write the whole answer to a file, atomically')
    .option('--save <dir>', "also copy the answer's images and files to this folder")
    .addOption(
      new Option('--extract <part>', 'print only its json, code, code:LANGUAGE, code:last or code:all').conflicts(
        'stream',
      ),
    );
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
