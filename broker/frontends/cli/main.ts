#!/usr/bin/env node
import { runCommandLine } from './program.js';

// The process ends by running out of work, never by `process.exit`, which would cut output that is still on its way.
await runCommandLine(process.argv.slice(2));
