import type { Command } from 'commander';
import type { Output } from '../terminal/output.js';
import { examples } from './examples.js';
import { ACCOUNT, CONVERSATION } from './options.js';
import { parseInteger } from './values.js';

const commands = () => import('../commands/chats.js');

export function defineChats(program: Command, output: Output): void {
  program.commandsGroup('Conversations:');

  program
    .command('read')
    .description('print a conversation')
    .argument(...CONVERSATION)
    .option(...ACCOUNT)
    .addHelpText('after', examples('tabtether read https://chatgpt.com/c/<id>', 'tabtether read plan --json'))
    .action(async (url, options) => (await import('../commands/read.js')).read(output, url, options));

  program
    .command('chats')
    .description("the account's conversations, newest first")
    .option('--search <words>', 'only with these words in the title')
    .option('--limit <count>', 'at most this many, up to 1000', parseInteger)
    .option('--offset <count>', 'skip this many', parseInteger)
    .option(...ACCOUNT)
    .addHelpText('after', examples('tabtether chats --search invoice'))
    .action(async (options) => (await commands()).chats(output, options));

  program
    .command('rename')
    .description('give a conversation a title')
    .argument(...CONVERSATION)
    .argument('<title>')
    .option(...ACCOUNT)
    .addHelpText('after', examples('tabtether rename plan "Release plan"'))
    .action(async (url, title, options) => (await commands()).rename(output, url, title, options));

  program
    .command('archive')
    .description('archive a conversation')
    .argument(...CONVERSATION)
    .option(...ACCOUNT)
    .addHelpText('after', examples('tabtether archive plan'))
    .action(async (url, options) => (await commands()).archive(output, url, options));

  program
    .command('models')
    .description('the models, efforts, tools and apps on offer')
    .option(...ACCOUNT)
    .action(async (options) => (await commands()).models(output, options));
}
