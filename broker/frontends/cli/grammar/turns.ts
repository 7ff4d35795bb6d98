import { type Command, Option } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { withFilters } from './options.js';
import { parseInteger, parseSince } from './values.js';

const controls = () => import('../commands/controls.js');

const VERBS = {
  stop: 'press Stop on a turn, or withdraw it if unsent',
  retry: 'queue a not_sent turn again',
  recheck: 'look again for an unknown or failed turn',
} as const;

export function defineTurns(program: Command, output: Output): void {
  program.commandsGroup('Looking:');

  program
    .command('status')
    .description('the broker, the browsers, and what needs you')
    .action(async () => (await import('../commands/status.js')).status(output));

  program
    .command('usage')
    .description('what ChatGPT says is left, and what was sent')
    .option('--since <time>', 'count from this time, or this long ago (default: 7d)', (typed) => parseSince(typed))
    .action(async (options) => (await import('../commands/usage.js')).usage(output, options));

  withFilters(program.command('list'))
    .description('turns, newest first')
    .option('--before <key>', 'only older than this turn')
    .option('--limit <count>', 'at most this many, up to 1000', parseInteger)
    .addHelpText(
      'after',
      examples('tabtether list --state unknown,failed', 'tabtether list --search "tax return" --since 7d'),
    )
    .action(async (options) => (await import('../commands/list.js')).list(output, options));

  program
    .command('show')
    .description("a turn's request, timeline and evidence")
    .argument('<key>')
    .option('--draft', 'print only the draft that this turn stashed')
    .addHelpText('after', examples('tabtether show plan', 'tabtether show plan --draft > draft.txt'))
    .action(async (key, options) => (await import('../commands/show.js')).show(output, key, options));

  withFilters(program.command('export'))
    .description('turns or a conversation, as Markdown or JSON lines')
    .argument('[names...]', "keys, or a conversation's URL; without any, the turns that pass the filters")
    .addOption(new Option('--format <name>', 'the default is markdown').choices(['markdown', 'jsonl']))
    .option('-o, --output <file>', 'write to a file, atomically')
    .addHelpText('after', examples('tabtether export plan', 'tabtether export --since 7d --output week.jsonl'))
    .action(async (names, options) => (await import('../commands/export.js')).exportTexts(output, names, options));

  program
    .command('events')
    .description('the event feed')
    .option('--cursor <number>', 'start after this event', parseInteger)
    .option('--consumer <name>', 'start after what this consumer has acknowledged')
    .option('--follow', 'go on as events come; with --json, one object a line')
    .option('--ack [cursor]', 'acknowledge what is printed; with a cursor, only acknowledge', parseInteger)
    .option('--limit <count>', 'at most this many, up to 1000', parseInteger)
    .addHelpText('after', examples('tabtether events --cursor 120', 'tabtether events --consumer ci --follow --ack'))
    .action(async (options) => (await import('../commands/events.js')).events(output, options));

  program.commandsGroup('Controls:');

  program
    .command('cancel')
    .description('withdraw a turn that is not yet sent')
    .argument('[key]')
    .option('--prefix <text>', 'withdraw every unsent turn whose key starts with this')
    .addHelpText('after', examples('tabtether cancel plan', 'tabtether cancel --prefix review-'))
    .action(async (key, options) => (await controls()).cancel(output, key, options));

  for (const verb of Object.keys(VERBS) as (keyof typeof VERBS)[]) {
    program
      .command(verb)
      .description(VERBS[verb])
      .argument('<key>')
      .addHelpText('after', examples(`tabtether ${verb} plan`))
      .action(async (key) => (await controls())[verb](output, key));
  }

  program
    .command('resolve')
    .description('give your verdict on an unknown turn')
    .argument('<key>')
    .option('-c, --conversation <url>', 'the prompt is in this conversation')
    .option('--abandon', 'give the turn up; any resend takes a new key')
    .addHelpText('after', examples('tabtether resolve plan --conversation <url>', 'tabtether resolve plan --abandon'))
    .action(async (key, verdict) => (await controls()).resolve(output, key, verdict));

  program
    .command('forget')
    .description("erase turns' texts and files from the disk")
    .argument('[keys...]', 'they stay used, so they never send again')
    .option('-c, --conversation <url>', 'every turn of this conversation')
    .addHelpText('after', examples('tabtether forget plan', 'tabtether forget --conversation <url>'))
    .action(async (keys, options) => (await import('../commands/forget.js')).forget(output, keys, options));
  program
    .command('pause')
    .description('hold all sending, also through restarts')
    .action(async () => (await controls()).setPaused(output, 'pause'));

  program
    .command('resume')
    .description('send again after a pause')
    .action(async () => (await controls()).setPaused(output, 'resume'));
}
