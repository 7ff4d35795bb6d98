#!/usr/bin/env node
import { Command } from 'commander';

const program = new Command('tabtether');
program
  .command('setup')
  .option('--browser <name>')
  .option('--user-data-dir <dir>')
  .option('--json')
  .action(async ({ browser, userDataDir }) => {
    const { setup } = await import('../../setup/index.js');
    console.log(JSON.stringify(await setup({ browser, userDataDir })));
  });
await program.parseAsync();
