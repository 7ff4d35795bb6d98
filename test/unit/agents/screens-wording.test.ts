import { expect, test } from 'vitest';
import { lengthOf, spansOf } from '../../../extension/ui/parts/phases.js';
import { adviceFor, describeActivity } from '../../../extension/ui/parts/wording.js';

const at = (seconds) => new Date(Date.UTC(2026, 0, 1, 0, 0, seconds)).toISOString();

test("a retried turn's time counts from its retry, with or without its timeline", () => {
  const turn = { state: 'done', createdAt: at(0), sentAt: at(32), confirmedAt: at(33), endedAt: at(36) };
  const states = { 0: 'queued', 1: 'not_sent', 31: 'queued', 32: 'sending', 33: 'generating', 36: 'done' };
  const timeline = Object.entries(states).map(([seconds, state]) => ({ state, at: at(Number(seconds)) }));
  expect(spansOf(turn, timeline).at(-1).to).toBe(5000);
  expect(lengthOf(spansOf(turn, [], at(31)))).toBe(5000);
});

test.for([
  [{ waitingFor: 'login', retryAt: at(0) }, /^Waiting for you to sign in; the next look is at /],
  [{ waitingFor: 'limit', retryAt: at(0) }, /^Waiting for a limit to reset, until /],
  [{ waitingFor: 'draft', textToPaste: 'Hi' }, /^Waiting for you to paste and send it$/],
  [{ workingOn: 'research', toolUses: [{ isDone: true }, { isDone: false }] }, /^Researching, 1 of 2 steps done$/],
])('%j is put plainly', ([turn, words]) => {
  expect(describeActivity(turn)).toMatch(words);
});

test.for([
  ['Run `tabtether recheck KEY`.', 'k', 'Press Recheck.'],
  ['`tabtether resolve KEY --abandon` gives it up.', 'k', 'Abandon gives it up.'],
  ['Then run `tabtether retry KEY`.', 'job/1', 'Then run `tabtether retry job/1`.'],
  ['Then run `tabtether retry KEY`.', '$(job)', 'Then run `tabtether retry KEY`.'],
])('the advice %j for %j names its button, or a key that is safe in a shell', ([fix, key, advice]) => {
  expect(adviceFor(fix, key, ['Recheck', 'Abandon'])).toBe(advice);
});
