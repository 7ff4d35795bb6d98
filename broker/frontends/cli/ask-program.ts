// Scripts start `ask` once a turn, so it has a bundle of its own, which loads nothing that only other commands need.
import './commands/asking/ask.js';
import { defineAsk } from './grammar/ask.js';
import { runGrammars } from './run.js';

export const runCommandLine = (args: string[]): Promise<void> => runGrammars(args, [defineAsk]);
