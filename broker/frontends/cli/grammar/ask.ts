import { type Command, Option } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { NO_STDIN, withComposerOptions, withDetach, withNewChatOptions } from './options.js';
import { collect, parseDuration, parseInteger } from './values.js';

export function withQueueOptions(command: Command): Command {
  return command
    .addOption(new Option('--draft <action>', 'if a draft is in the way').choices(['wait', 'stash', 'fail']))
    .option('--priority <number>', 'a higher one goes first', parseInteger)
    .option('--send-by <duration>', 'give up, unsent, after this long', parseDuration)
    .option('--resend-refused', 'send again, a few times, if ChatGPT refuses it')
    .option('--dry-run', 'show what would go, and send nothing');
}

export function defineAsk(program: Command, output: Output): void {
  const ask = program
    .command('ask')
    .summary('send a prompt and print the answer')
    .description('Send a prompt once, wait, and print the answer. The key and progress go to standard error.')
    .argument('[prompt]', 'the prompt, which piped input follows; without one, standard input')
    .optionsGroup('What to send:')
    .option('-k, --key <key>', 'names the request; a repeat never sends again')
    .option('--prompt-file <file>', 'read the prompt from a file')
    .option('-f, --file <glob>', 'a file, folder or glob; !glob excludes; - is standard input; repeatable', collect)
    .option(...NO_STDIN);
  withComposerOptions(ask)
    .optionsGroup('Where:')
    .option('-c, --conversation <url>', "continue this conversation (a URL, an id or a turn's key)")
    .option('--after <key>', "continue that turn's conversation, once it is done");
  withNewChatOptions(ask)
    .optionsGroup('When:')
    .option('--if-last-message <id>', 'send only if the conversation ends with this one')
    .option('--manual', 'you paste and send; tabtether collects the answer');
  withQueueOptions(ask)
    .optionsGroup('Afterwards:')
    .option('--title <text>', 'name the conversation')
    .option('--archive', 'archive the conversation')
    .optionsGroup('Waiting:');
  withDetach(ask)
    .addHelpText(
      'after',
      examples(
        'tabtether ask "Name three sorting algorithms"',
        'tabtether ask --key plan --prompt-file plan.md --output answer.md',
        'tabtether ask --after plan "Now make it shorter"',
        'tabtether ask --file src --file \'!*.test.ts\' --dry-run "Review this"',
        'git diff | tabtether ask --stream "Review this"',
        'tabtether ask --tool image --save pictures "A lighthouse at dusk"',
      ),
    )
    .action(async (prompt, options) => (await import('../commands/asking/ask.js')).ask(output, prompt, options));
}
