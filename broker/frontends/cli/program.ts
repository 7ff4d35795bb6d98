import { defineAsking } from './grammar/asking.js';
import { defineChats } from './grammar/chats.js';
import { defineRunning } from './grammar/running.js';
import { defineTurns } from './grammar/turns.js';
import { runGrammars } from './run.js';

export const runCommandLine = (args: string[]): Promise<void> =>
  runGrammars(args, [defineAsking, defineChats, defineTurns, defineRunning]);
