import { expect, test } from 'vitest';
import { parseDuration, parseInteger, parseLabel, parseSince } from '../../../broker/frontends/cli/grammar/values.js';

test.for([
  ['0', 0],
  ['500ms', 500],
  ['90s', 90_000],
  [' 1.5 S ', 1500],
  ['1h30m', 5_400_000],
  ['2d', 172_800_000],
])('the duration %j is %i ms', ([typed, ms]) => {
  expect(parseDuration(typed)).toBe(ms);
});

test.for(['', '90', '-1s', '1,5s', '1w', 'soon', `${'9'.repeat(30)}d`])('%j is no duration', (typed) => {
  expect(() => parseDuration(typed)).toThrow('with its unit');
});

test('--since takes a duration, a zoned time or a local day', () => {
  expect(parseSince('2h', Date.parse('2026-12-01T12:00Z'))).toBe('2026-12-01T10:00:00.000Z');
  expect(parseSince('2026-12-01 09:30+02:00')).toBe('2026-12-01T07:30:00.000Z');
  expect(parseSince('2026-12-01')).toBe(new Date(2026, 11, 1).toISOString());
});

test.for(['01/02/2026', '2026-02-30', '2026-12-01T25:00', 'yesterday'])('%j is no time', (typed) => {
  expect(() => parseSince(typed)).toThrow('Give a duration');
});

test('whole numbers and labels', () => {
  expect(parseInteger(' -3')).toBe(-3);
  for (const typed of ['', '1.5', '1e3', '7x']) expect(() => parseInteger(typed)).toThrow('whole number');
  expect(parseLabel('abc = a=b')).toEqual({ id: 'abc', account: 'a=b' });
  expect(() => parseLabel('work')).toThrow('ID=ACCOUNT');
});
