import { type Command, Option } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { collect, parseDuration, parseInteger } from './values.js';

function withWaitOptions(command: Command): Command {
  return command
    .option('--timeout <duration>', 'stop waiting after this long; the turn goes on', parseDuration)
    .option('--stream', 'print the answer as it is written')
    .option('-o, --output <file>', 'write the whole answer to a file, atomically');
}

export function defineAsking(program: Command, output: Output): void {
  program.commandsGroup('Asking:');

  const ask = program
    .command('ask')
    .summary('send a prompt and print the answer')
    .description('Send a prompt once, wait, and print the answer. The key and progress go to standard error.')
    .argument('[prompt]', 'the prompt; without one, or with -, standard input')
    .optionsGroup('What to send:')
    .option('-k, --key <key>', 'names the request; a repeat never sends again')
    .option('--prompt-file <file>', 'read the prompt from a UTF-8 file')
    .option('-f, --file <glob>', 'a file, folder or glob; !glob excludes; repeatable', collect)
    .option('-m, --model <name>', "a model, as ChatGPT's picker names it")
    .option('--effort <name>', 'a thinking effort, as the picker names it')
    .option('--no-marker', 'omit the line by which a lost turn is found')
    .optionsGroup('Where:')
    .option('-c, --conversation <url>', 'continue this conversation (a URL or an id)')
    .option('--project <url>', 'start a new chat in this project')
    .option('--after <key>', "continue that turn's conversation, once it is done")
    .option('--work', 'start a new chat in Work mode')
    .option('--account <name>', 'the account, if several are connected')
    .optionsGroup('When:')
    .option('--if-last-message <id>', 'send only if the conversation ends with this one')
    .addOption(new Option('--draft <action>', 'if a draft is in the way').choices(['wait', 'stash', 'fail']))
    .option('--priority <number>', 'a higher one goes first', parseInteger)
    .option('--send-by <duration>', 'give up, unsent, after this long', parseDuration)
    .option('--manual', 'you paste and send; tabtether collects the answer')
    .option('--dry-run', 'show what would go, and send nothing')
    .optionsGroup('Waiting:');
  withWaitOptions(ask)
    .addOption(new Option('--detach', 'print the key and do not wait').conflicts(['stream', 'output']))
    .addHelpText(
      'after',
      examples(
        'tabtether ask "Name three sorting algorithms"',
        'tabtether ask --key plan --prompt-file plan.md --output answer.md',
        'tabtether ask --after plan "Now make it shorter"',
        'tabtether ask --file src --file \'!*.test.ts\' --dry-run "Review this"',
        'git diff | tabtether ask --stream',
      ),
    )
    .action(async (prompt, options) => (await import('../commands/ask.js')).ask(output, prompt, options));

  withWaitOptions(program.command('wait'))
    .description("print a turn's answer, any number of times")
    .argument('<key>')
    .addHelpText('after', examples('tabtether wait plan --timeout 90s', 'tabtether wait plan --output answer.md'))
    .action(async (key, options) => (await import('../commands/wait.js')).wait(output, key, options));

  program
    .command('read')
    .description('print a conversation')
    .argument('<conversation>', 'its URL or id')
    .option('--account <name>', 'the account, if several are connected')
    .addHelpText('after', examples('tabtether read https://chatgpt.com/c/<id>', 'tabtether read <id> --json'))
    .action(async (url, options) => (await import('../commands/read.js')).read(output, url, options));
}
