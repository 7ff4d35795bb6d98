import type { Command } from 'commander';
import type { Output } from '../terminal/output.js';
import { withAskFlags } from './ask-flags.js';
import { examples } from './examples.js';
import { DRY_RUN, NO_STDIN, withDetach } from './options.js';

export function defineAsk(program: Command, output: Output): void {
  const ask = program
    .command('ask')
    .summary('send a prompt and print the answer')
    .description('Send a prompt once, wait, and print the answer. The key and progress go to standard error.')
    .argument('[prompt...]', 'the prompt, which piped input follows; without one, standard input')
    .optionsGroup('What to send:');
  withAskFlags(ask, 'What to send')
    .option('--prompt-file <file>', 'read the prompt from a file')
    .option(...NO_STDIN);
  withAskFlags(ask.optionsGroup('Where:'), 'Where');
  withAskFlags(ask.optionsGroup('When:'), 'When').option(...DRY_RUN);
  withAskFlags(ask.optionsGroup('Afterwards:'), 'Afterwards');
  withDetach(ask.optionsGroup('Waiting:'))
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
    .usage('[options] [prompt]')
    .action(async (words, options) =>
      (await import('../commands/asking/ask.js')).ask(output, words, options, program.args),
    );
}
