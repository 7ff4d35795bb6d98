import type { Command } from 'commander';
import type { Output } from '../terminal/output.js';
import { defineAsk } from './ask.js';
import { withBatchFlags } from './ask-flags.js';
import { examples } from './examples.js';
import { ACCOUNT, ALLOW_SECRETS, CONVERSATION, DRY_RUN, NO_STDIN, withDetach, withWaitOptions } from './options.js';
import { collect, collectList, parseDuration } from './values.js';

function defineBatch(program: Command, output: Output): void {
  const batch = program
    .command('batch')
    .summary('ask once for each row of a file')
    .description(
      'Ask once for each row, and write the answers to a folder. Run again, it sends only new and changed rows.',
    )
    .argument('<file>', 'CSV or JSON lines with id, prompt and any option of ask as columns')
    .requiredOption('--out <dir>', "the run's folder, for <id>.md and the results; a new or empty one is a new run")
    .option('--redo <rows>', 'ask these again: failed, lossy, all, or ids separated by commas', collectList)
    .option('--template <text>', 'make each prompt from this text or file, with {column} places')
    .option('--data-columns <names>', "these columns are the sheet's own, though options have their names", collectList)
    .option('--option-columns <names>', 'beside a template, these columns set options', collectList)
    .option('--encoding <name>', 'of a file that is not Unicode, such as windows-1252')
    .option('--prefix <text>', "each key is this and the row's id")
    .option('--timeout <duration>', 'stop waiting after this long; the turns go on', parseDuration)
    .option('--detach', 'queue the rows and do not wait')
    .optionsGroup('For each row, as in ask:');
  withBatchFlags(batch)
    .option(...DRY_RUN)
    .addHelpText(
      'after',
      examples(
        'tabtether batch prompts.csv --out answers',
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
    .description('try a turn again, in whatever way is safe')
    .argument('<key>')
    .addHelpText('after', examples('tabtether resend plan'))
    .action(async (key, options) => (await import('../commands/asking/resend.js')).resend(output, key, options));

  withDetach(
    program
      .command('compact')
      .option('-k, --key <key>', "names the new chat's first turn")
      .option(...ACCOUNT),
  )
    .description('carry a long or full conversation over into a new chat')
    .argument(...CONVERSATION)
    .addHelpText('after', examples('tabtether compact plan --key plan-2', 'tabtether ask --after plan-2 "Go on"'))
    .action(async (url, options) => (await import('../commands/asking/compact.js')).compact(output, url, options));

  const steer = program
    .command('steer')
    .description('add a message to a running turn (experimental)')
    .argument('<key>')
    .argument('[prompt]', 'the message, which piped input follows; without one, standard input')
    .option('-k, --key <key>', 'names the new turn; a repeat never sends again')
    .option('-f, --file <glob>', 'a file, folder or glob; repeatable', collect)
    .option('--prompt-file <file>', 'read the message from a file')
    .option(...NO_STDIN)
    .option(...ALLOW_SECRETS);
  withDetach(steer)
    .addHelpText('after', examples('tabtether steer plan "Leave the database out"'))
    .action(async (key, text, options) =>
      (await import('../commands/asking/steer.js')).steer(output, key, text, options),
    );
}
