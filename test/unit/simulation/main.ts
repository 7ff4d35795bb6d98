// npm run simulate -- --seed N --schedules N: a long run, which goes on after a failure and prints each failing schedule.
// It plays N storms, and then the schedules aimed at resends that go with them.
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { play } from './play.js';
import { resendSchedules } from './resend-schedule.js';
import { schedule } from './schedule.js';

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { seed: option('1'), schedules: option('1000') } });
if (!/^\d+$/.test(values.seed) || !/^[1-9]\d*$/.test(values.schedules)) {
  console.error('Usage: npm run simulate -- [--seed N] [--schedules N]');
  process.exit(2);
}

const counts = { schedules: 0, failing: 0, faults: 0, turns: 0, presses: 0 };
const [seed, numRuns] = [Number(values.seed), Number(values.schedules)];
for (const plan of [...fc.sample(schedule, { seed, numRuns }), ...resendSchedules(seed, numRuns)]) {
  const { violations, committed, faultsDealt, site } = await play(plan);
  if (violations.length > 0) {
    counts.failing++;
    console.log(JSON.stringify({ violations: [...new Set(violations)], schedule: plan }));
  }
  counts.schedules++;
  counts.faults += faultsDealt;
  counts.turns += committed.size;
  counts.presses += site.presses.length;
}
console.log(JSON.stringify({ seed, ...counts }));
process.exitCode = counts.failing > 0 ? 1 : 0;
