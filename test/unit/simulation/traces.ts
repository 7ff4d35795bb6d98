// Prints what seeded schedules did, a line each. Compare two runs to show that a change of structure changed no behaviour.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import fc from 'fast-check';
import { journaledEvents } from './broker.js';
import { play } from './play.js';
import { resendSchedules } from './resend-schedule.js';
import { schedule } from './schedule.js';

let drawn = 0;
const randomUUID = () => `${++drawn}`.padStart(36, '0');
Object.assign(crypto, { randomUUID, randomInt: (limit) => (++drawn * 7919) % limit });
Object.assign(globalThis.crypto, { randomUUID });
syncBuiltinESMExports();

const numRuns = Number(process.argv[2] ?? 200);
for (const plan of [...fc.sample(schedule, { seed: 1, numRuns }), ...resendSchedules(1, numRuns)]) {
  drawn = 0;
  const { site, committed, violations } = await play(plan);
  const turns = [...committed.values()];
  const stored = site.messages.map(({ id, text, conversationId }) => [id, text, conversationId]);
  console.log(
    JSON.stringify({ events: journaledEvents(), turns, presses: site.presses, stored, violations }, sortKeys),
  );
}

function sortKeys(_, value) {
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
}
