import { Argument, type Command, Option } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { collect, collectList, parseDuration, parseLabel } from './values.js';

const BROWSER_NAMES = 'chrome, chromium, edge, brave, vivaldi, arc or firefox';

export function defineRunning(program: Command, output: Output): void {
  program.commandsGroup('Setting up and running:');

  program
    .command('setup')
    .description('register with your browsers; print what is next')
    .option('--browser <name>', `only this one: ${BROWSER_NAMES}`)
    .option('--user-data-dir <dir>', 'only the browser that is started with this folder')
    .addOption(
      new Option('--agent <name>', 'add the MCP server and the skill to claude, codex, cursor, gemini, opencode or zed')
        .argParser(collectList)
        .conflicts(['browser', 'userDataDir', 'wait', 'newJournal']),
    )
    .option('--wait', 'go on until a signed-in tab has reported')
    .addOption(
      new Option('--timeout <duration>', 'wait at most this long').argParser(parseDuration).implies({ wait: true }),
    )
    .addOption(new Option('--remove', 'undo the set-up; the journal stays').conflicts('wait'))
    .addOption(
      new Option('--new-journal', 'only let a home whose journal is gone or outdated send again').conflicts([
        'wait',
        'remove',
      ]),
    )
    .addHelpText(
      'after',
      examples('tabtether setup --wait', 'tabtether setup --agent claude', 'tabtether setup --browser brave'),
    )
    .action(async (options) => (await import('../commands/setup.js')).setUp(output, options));

  program
    .command('doctor')
    .description('check every part; it sends only with --send')
    .option('--send', 'also make one round trip, in a temporary chat')
    .option('--timeout <duration>', 'with --send, wait this long for the answer (default: 2m)', parseDuration)
    .option('-c, --conversation <url>', 'check the page of this conversation')
    .option('--account <name>', 'the account, if several are connected')
    .option('--capture [file]', "write the page's structure, without its text, for a bug report")
    .addHelpText(
      'after',
      examples('tabtether doctor --send', 'tabtether doctor --conversation <url> --capture page.html'),
    )
    .action(async (options) => (await import('../commands/doctor.js')).doctor(output, options));

  program
    .command('providers')
    .description('list and label the browser profiles')
    .option('--label <id=account>', 'name its account; failover stays inside one account', parseLabel)
    .option('--forget <id>', 'forget a profile that is gone')
    .addHelpText('after', examples('tabtether providers', 'tabtether providers --label <id>=work'))
    .action(async (options) => (await import('../commands/providers.js')).providers(output, options));

  program
    .command('broker')
    .description('run the broker in the foreground, or stop it')
    .addArgument(new Argument('[action]', 'end the running broker').choices(['stop']))
    .option('--wait', 'if another broker runs, start when that one ends')
    .addHelpText('after', examples('tabtether broker', 'tabtether broker stop'))
    .action(async (action, options) => (await import('../commands/broker.js')).broker(output, action, options));

  program
    .command('browser')
    .description('run a separate browser, restarted after a crash')
    .argument('[flags...]', 'more flags for the browser, after --')
    .option('--browser <name>', 'a Chromium-based browser, by name or path')
    .option('--account <name>', 'its account label; each label has its own profile')
    .option('--headless', 'without a window, once its profile is signed in')
    .addOption(new Option('--sign-in', 'open its profile plainly, for you to sign in').conflicts('headless'))
    .addHelpText(
      'after',
      examples('tabtether browser --sign-in --account work', 'tabtether browser --headless -- --lang=en'),
    )
    .action(async (args, options) => (await import('../commands/browser.js')).browser(output, args, options));

  program
    .command('service')
    .description('keep the broker running under systemd or launchd')
    .addArgument(new Argument('<action>', 'install or remove it').choices(['install', 'uninstall']))
    .argument('[flags...]', 'more flags for the browser, after --')
    .option('--browser [name]', 'keep the separate browser running too')
    .option('--account <name>', "that browser's account label")
    .option('--headless', 'that browser without a window')
    .addHelpText('after', examples('tabtether service install', 'tabtether service install --browser --headless'))
    .action(async (action, args, options) =>
      (await import('../commands/service.js')).service(output, action, { ...options, args }),
    );

  program
    .command('demo')
    .description('see it work on a simulator, without an account')
    .action(async () => (await import('../commands/demo.js')).demo(output));

  program.commandsGroup('Serving agents:');

  program
    .command('mcp')
    .description('an MCP server on standard input and output')
    .option('--allow-secrets', 'let an agent send a key, token or password, if its call asks to')
    .option('--allow <dir>', "a folder that the agent may read and write, besides its project's; repeatable", collect)
    .option('--project <dir>', "the project's folder, if the agent does not tell it")
    .option(
      '--wait <duration>',
      'the longest call (default: what the agent is known to allow, or else 40s)',
      parseDuration,
    )
    .option('--as-text', 'give long answers as text content, for an agent that reads nothing else')
    .addHelpText('after', examples('tabtether setup --agent claude', 'tabtether mcp --allow ~/notes --wait 10m'))
    .action(async ({ wait, ...options }) =>
      (await import('../../mcp/index.js')).serveMcp({ ...options, waitMs: wait }),
    );

  program
    .command('relay')
    .description("this machine's broker on standard input and output")
    .addHelpText('after', examples("TABTETHER_VIA='ssh laptop tabtether relay' tabtether status"))
    .action(async () => (await import('../commands/relay.js')).relay());

  program
    .command('acp')
    .description('an ACP agent on standard input and output')
    .option('--allow-secrets', 'send a prompt or file that holds a key, token or password')
    .action(async ({ allowSecrets }) => (await import('../../acp/index.js')).serveAcp({ allowSecrets }));
}
