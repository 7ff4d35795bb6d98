// The real broker, worker and content script, on a model of the site, under lost, late and repeated messages and restarts.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import onceFailing from './once-failing.json' with { type: 'json' };
import { play } from './play.js';
import { PLOTS, resendSchedules } from './resend-schedule.js';
import { schedule } from './schedule.js';
import { numRuns, seed } from './selection.js';

test('no schedule presses twice, gives a false verdict or a wrong answer, or loses a delivered prompt', async () => {
  const tally = {
    faults: 0,
    done: 0,
    unknown: 0,
    not_sent: 0,
    retried: 0,
    refused: 0,
    resent: 0,
    steered: 0,
    stopped: 0,
    interrupting: 0,
  };
  await fc.assert(
    fc.asyncProperty(schedule, async (plan) => {
      const { violations, committed, faultsDealt } = await play(plan);
      expect(violations).toEqual([]);
      tally.faults += faultsDealt;
      for (const { state, attempt, refused, steered, request } of committed.values()) {
        tally[state]++;
        if (refused) tally.refused++;
        if (steered) tally.steered++;
        if (request.resend && state === 'done') tally.resent++;
        if (request.interrupts?.length && state === 'done') tally.interrupting++;
        if (attempt > 1) tally.retried++;
      }
    }),
    { seed, numRuns },
  );
  // A simulation in which nothing goes wrong, or nothing is sent, would prove nothing.
  expect(Math.min(tally.faults, tally.done)).toBeGreaterThan(numRuns);
  expect(Math.min(tally.unknown, tally.not_sent, tally.retried)).toBeGreaterThan(numRuns / 20);
  expect(
    Math.min(tally.refused, tally.resent, tally.steered, tally.stopped, tally.interrupting),
    JSON.stringify(tally),
  ).toBeGreaterThanOrEqual(Math.max(1, Math.floor(numRuns / 200)));
}, 7_200_000);

const aimedAtResends = resendSchedules(seed, numRuns);

test.for(Object.keys(PLOTS))('a prompt is stored once, and resent if it is plainly lost, when %s', async (name) => {
  for (const plan of aimedAtResends.filter(({ plot }) => plot === name)) {
    const { violations, site } = await play(plan);
    expect(violations, JSON.stringify(plan)).toEqual([]);
    expect(site.presses).not.toEqual([]);
  }
});

test.for(onceFailing)('no schedule shows that $fault', async ({ schedules }) => {
  for (const plan of schedules) expect((await play(plan)).violations).toEqual([]);
});
