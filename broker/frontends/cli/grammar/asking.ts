import { type Command, Option } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { withComposerOptions, withDetach, withNewChatOptions, withWaitOptions } from './options.js';
import { collect, parseDuration, parseInteger } from './values.js';

function withQueueOptions(command: Command): Command {
  return command
    .addOption(new Option('--draft <action>', 'if a draft is in the way').choices(['wait', 'stash', 'fail']))
    .option('--priority <number>', 'a higher one goes first', parseInteger)
    .option('--send-by <duration>', 'give up, unsent, after this long', parseDuration)
    .option('--resend-refused', 'send again, a few times, if ChatGPT refuses it')
    .option('--dry-run', 'show what would go, and send nothing');
}

function defineAsk(program: Command, output: Output): void {
  const ask = program
    .command('ask')
    .summary('send a prompt and print the answer')
    .description('Send a prompt once, wait, and print the answer. The key and progress go to standard error.')
    .argument('[prompt]', 'the prompt; without one, or with -, standard input')
    .optionsGroup('What to send:')
    .option('-k, --key <key>', 'names the request; a repeat never sends again')
    .option('--prompt-file <file>', 'read the prompt from a file')
    .option('-f, --file <glob>', 'a file, folder or glob; !glob excludes; - is standard input; repeatable', collect);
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
        'git diff | tabtether ask --file - --stream "Review this"',
        'tabtether ask --tool image --save pictures "A lighthouse at dusk"',
      ),
    )
    .action(async (prompt, options) => (await import('../commands/asking/ask.js')).ask(output, prompt, options));
}

function defineBatch(program: Command, output: Output): void {
  const batch = program
    .command('batch')
    .summary('ask once for each row of a file')
    .description('Ask once for each row, and write the answers to a folder. Run again, it sends only what is missing.')
    .argument('<file>', 'CSV or JSON lines with id, prompt and any option of ask as columns')
    .requiredOption('--out <dir>', 'the folder for <id>.md and results.csv')
    .option('--template <text>', 'make each prompt from this text or file, with {column} places')
    .option('--encoding <name>', 'of a file that is not Unicode, such as windows-1252')
    .option('--prefix <text>', "each key is this and the row's id")
    .option('--timeout <duration>', 'stop waiting after this long; the turns go on', parseDuration)
    .option('--detach', 'queue the rows and do not wait')
    .optionsGroup('For each row, as in ask:');
  withQueueOptions(withNewChatOptions(withComposerOptions(batch)))
    .option('--archive', 'archive each conversation')
    .option('--save <dir>', "write each answer's images and files to <dir>/<id>")
    .option('--extract <part>', 'write only its code, code:LANGUAGE or json')
    .addHelpText(
      'after',
      examples(
        'tabtether batch prompts.csv --out answers --resend-refused',
        'tabtether batch cities.csv --out guides --template "Describe {city} in {language}"',
      ),
    )
    .action(async (file, options) => (await import('../commands/asking/batch.js')).batch(output, file, options));
}

export function defineAsking(program: Command, output: Output): void {
  program.commandsGroup('Asking:');
  defineAsk(program, output);
  defineBatch(program, output);

  withWaitOptions(program.command('wait'))
    .description("print a turn's answer, any number of times")
    .argument('<key>')
    .addHelpText('after', examples('tabtether wait plan --timeout 90s', 'tabtether wait plan --output answer.md'))
    .action(async (key, options) => (await import('../commands/asking/wait.js')).wait(output, key, options));

  program
    .command('files')
    .description("list or save an answer's images and files")
    .argument('<key>')
    .option('--save <dir>', 'fetch them, and write them to this folder')
    .addHelpText('after', examples('tabtether files logo --save pictures'))
    .action(async (key, options) => (await import('../commands/asking/files.js')).files(output, key, options));

  withDetach(program.command('resend').option('-k, --key <key>', 'names the new turn'))
    .description('send a refused or lost prompt again')
    .argument('<key>')
    .addHelpText('after', examples('tabtether resend plan'))
    .action(async (key, options) => (await import('../commands/asking/resend.js')).resend(output, key, options));

  const steer = program
    .command('steer')
    .description('add a message to a running turn (experimental)')
    .argument('<key>')
    .argument('[prompt]', 'the message; without one, or with -, standard input')
    .option('-k, --key <key>', 'names the new turn; a repeat never sends again')
    .option('--prompt-file <file>', 'read the message from a file');
  withDetach(steer)
    .addHelpText('after', examples('tabtether steer plan "Leave the database out"'))
    .action(async (key, text, options) =>
      (await import('../commands/asking/steer.js')).steer(output, key, text, options),
    );
}
