import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProgressLine } from '../../../broker/frontends/cli/terminal/progress-line.js';
import { Screen, styled } from '../../../broker/frontends/cli/terminal/screen.js';
import { table } from '../../../broker/frontends/cli/terminal/table.js';
import { keyArgument, neutralise } from '../../../broker/frontends/cli/terminal/text.js';

beforeEach(() => {
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', '');
});
afterEach(() => {
  vi.unstubAllEnvs().useRealTimers();
});

function recorder(isTTY, columns = 80) {
  const stream = { isTTY, columns, text: '', write: (text) => (stream.text += text) };
  return { stream, screen: new Screen(stream) };
}

function written(text, isTTY) {
  const { stream, screen } = recorder(isTTY);
  screen.write(text);
  return stream.text;
}

test('a terminal is shown control characters, and a pipe gets them as they are', () => {
  const answer = 'a\x1b]0;title\x07\x9b2J\rb\u202Ec\r\n\tשלום 👩‍💻\n';
  expect(written(answer, true)).toBe('a␛]0;title␇\\u009b2J␍b\\u202ec\n\tשלום 👩‍💻\n');
  expect(written(answer, false)).toBe(answer);
});

test('no text keeps a control character but its lines and tabs', () => {
  const texts = fc.string({ unit: fc.integer({ min: 0, max: 0xff }).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(texts, (text) => !/[^\P{Cc}\n\t]/u.test(neutralise(text))),
    { seed: 1 },
  );
});

test('JSON that is shown on a terminal keeps its value', () => {
  const value = { markdown: '\x1b[31m\x7f\x9b\u202E\r\n' };
  expect(JSON.parse(written(JSON.stringify(value), true))).toEqual(value);
});

test('colour is for a terminal without NO_COLOR', () => {
  expect(written(styled('red', 'x'), true)).toBe('\x1b[31mx\x1b[0m');
  expect(written(styled('red', 'x'), false)).toBe('x');
  vi.stubEnv('NO_COLOR', '1');
  expect(written(styled('red', 'x'), true)).toBe('x');
});

test('a table aligns wide characters, keeps a row on one line and cuts only its last column', () => {
  const rows = [
    ['日本語', 'first\nsecond'],
    ['a-long-key', 'a prompt that goes on and on'],
  ];
  expect(written(table(rows, { headings: ['KEY', 'PROMPT'], columns: 26 }), false).split('\n')).toEqual([
    'KEY         PROMPT',
    '日本語      first second',
    'a-long-key  a prompt that…',
    '',
  ]);
});

test.for([
  [true, '\r\x1b[K⠙ 0:00 generating,…\r\x1b[K'],
  [false, ''],
])('on a terminal (%s), the progress line fits and is erased', ([isTTY, expected]) => {
  vi.useFakeTimers().stubEnv('NO_COLOR', '1');
  const { stream, screen } = recorder(isTTY, 20);
  const progress = new ProgressLine(screen);
  progress.show('generating, 120 characters');
  vi.advanceTimersByTime(100);
  progress.stop();
  vi.advanceTimersByTime(1000);
  expect(stream.text).toBe(expected);
});

test.for(['plain', "it's $HOME; `x` *", 'a b'])('the key %j survives a paste into a shell', (key) => {
  expect(execFileSync('sh', ['-c', `printf %s ${keyArgument(key)}`], { encoding: 'utf8' })).toBe(key);
});
