#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { describeError, type ErrorInfo, isWrongCall, toErrorInfo } from '../../../shared/errors.js';
import { BUILD_VERSION } from '../../../shared/version.js';
import { EXIT } from './exit-codes.js';
import { defineAsking } from './grammar/asking.js';
import { defineChats } from './grammar/chats.js';
import { defineRunning } from './grammar/running.js';
import { defineTurns } from './grammar/turns.js';
import { Output } from './terminal/output.js';
import { oneLine, truncate } from './terminal/text.js';

const INTRODUCTION = `Your own ChatGPT, from a terminal, a program or a coding agent. Most people need only these:

  tabtether setup                  connect your browser
  tabtether doctor --send          check it, with one round trip
  tabtether ask "Say hello"        send a prompt, and print the answer
  tabtether setup --agent claude   let a coding agent ask
  tabtether status                 see what runs, and what needs you
`;

const EPILOGUE = `
Exit codes:
  0  done              3  not sent           6  stopped or failed
  1  another error     4  delivery unknown   7  done, but not all that was asked for
  2  a wrong call      5  still under way

TABTETHER_HOME (default ~/.tabtether) holds the journal, log and config.json.
TABTETHER_VIA is a command that reaches a broker elsewhere: ssh laptop tabtether relay`;

const QUOTING_ADVICE: Record<string, string> = {
  'commander.unknownOption': 'Put -- before a prompt that starts with a dash. ',
};

function describeMisuse({ code, message }: CommanderError, command: string | undefined): ErrorInfo {
  // The message quotes what was typed, which may be a whole prompt.
  const quoted = truncate(oneLine(message.replace(/^error: /, '').slice(0, 1000)), 300);
  const cause = code === 'commander.help' ? 'name one of the commands' : quoted;
  const sentence = cause.charAt(0).toUpperCase() + cause.slice(1) + (/[.)]$/.test(cause) ? '' : '.');
  const advice = (command === 'ask' && QUOTING_ADVICE[code]) || '';
  const help = ['tabtether help', command].filter(Boolean).join(' ');
  return { ...describeError('invalid_request', sentence), fix: `${advice}\`${help}\` lists what is accepted.` };
}

async function keysNearTheSought(output: Output): Promise<string[] | undefined> {
  const { soughtKey } = output;
  if (soughtKey === undefined) return undefined;
  const [{ suggestKeys }, { withClient }] = await Promise.all([
    import('./mistyped-key.js'),
    import('./with-client.js'),
  ]);
  return withClient((client) => suggestKeys(output, client, soughtKey));
}

async function runCommandLine(args: string[]): Promise<void> {
  // Read before parsing, since a call that does not parse is also answered in JSON.
  const output = new Output((args.includes('--') ? args.slice(0, args.indexOf('--')) : args).includes('--json'));
  let helpText = '';
  let command: string | undefined;
  const program = new Command('tabtether')
    .addHelpText('before', INTRODUCTION)
    .version(BUILD_VERSION, '-V, --version', 'print the version')
    .option('--json', 'print one JSON object, also for an error')
    .helpOption('-h, --help', 'print help')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => {
        helpText += text;
      },
      writeErr: (text) => output.json || output.stderr.write(text),
      outputError: () => undefined,
    })
    .addHelpText('after', EPILOGUE)
    .hook('preSubcommand', (_program, chosen) => {
      command = chosen.name();
    })
    .hook('preAction', (_program, chosen) => {
      if (chosen.registeredArguments[0]?.name() === 'key') output.key = chosen.args[0];
      output.soughtKey = output.key ?? chosen.opts().after ?? chosen.opts().before;
    })
    .exitOverride();
  for (const define of [defineAsking, defineChats, defineTurns, defineRunning]) define(program, output);
  program.commandsGroup('Help:').helpCommand('help [command]', 'print help for a command');

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) {
      const value = error.code === 'commander.version' ? { version: BUILD_VERSION } : { help: helpText };
      return output.result(value, () => helpText);
    }
    const info = error instanceof CommanderError ? describeMisuse(error, command) : toErrorInfo(error);
    process.exitCode = isWrongCall(info.code) ? EXIT.wrongCall : EXIT.other;
    output.fail(info, info.code === 'key_unknown' ? await keysNearTheSought(output) : undefined);
  } finally {
    output.progress.stop();
  }
}

// The process ends by running out of work, never by `process.exit`, which would cut output that is still on its way.
await runCommandLine(process.argv.slice(2));
