#!/usr/bin/env node
import { runCachedAsk } from './cached-ask.js';
import { printQuickStatus } from './quick-status.js';

// The process ends by running out of work, never by `process.exit`, which would cut output that is still on its way.
const args = process.argv.slice(2);
if (args[0] === 'ask') await runCachedAsk(args);
else if (!(await printQuickStatus(args))) await (await import('./program.js')).runCommandLine(args);
