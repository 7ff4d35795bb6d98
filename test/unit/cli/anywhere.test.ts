import { spawnSync } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { expect, test, vi } from 'vitest';
import { reachBroker } from '../../../broker/client/reach-broker.js';
import { locateHome } from '../../../broker/home.js';
import { browserNamed } from '../../../broker/platform/browsers.js';
import { platformOf } from '../../../broker/platform/index.js';
import { runJson } from './process.js';
import { scratchFolder } from './scratch.js';

vi.mock('node:net', () => ({ createConnection: vi.fn() }));

test('the files that a shell has expanded are attached, and a word of a prompt is not', async () => {
  const home = scratchFolder({ 'src/a.ts': 'A', 'src/b.ts': 'B', test: 'T' });
  const plan = (...words) => runJson(home, ['ask', '--dry-run', ...words]);
  const both = { prompt: expect.stringMatching(/^Review/), files: [{ path: 'src/a.ts' }, { path: 'src/b.ts' }] };
  expect(await plan('--file', 'src/a.ts', 'src/b.ts', 'Review')).toMatchObject(both);
  expect(await plan('Review', '--file', 'src/a.ts', 'src/b.ts')).toMatchObject(both);
  expect(await plan('--file', 'src/a.ts', 'Review', 'test')).toMatchObject({ code: 2 });
  expect(await plan('--file', 'src/a.ts', 'test')).toMatchObject({ code: 2 });
});

test("a sandbox's refusal of the socket is called that", async () => {
  const socket = new EventEmitter();
  vi.mocked(createConnection).mockReturnValue(socket);
  const reached = reachBroker(locateHome(scratchFolder()));
  await expect.poll(() => socket.listenerCount('error')).toBe(1);
  socket.emit('error', Object.assign(new Error('connect EPERM'), { code: 'EPERM' }));
  await expect(reached).rejects.toMatchObject({ fix: expect.stringMatching(/^A sandbox blocks the socket/) });
});

test('on Windows the demo is refused before anything is installed, and a clone has LF line ends', () => {
  const asWindows = "data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})";
  const { status, stderr } = spawnSync(process.execPath, ['--import', asWindows, 'scripts/task.mjs', 'start'], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('run in WSL')]);
  expect(readFileSync('.gitattributes', 'utf8')).toContain('* text=auto eol=lf');
});

test("Arc is registered on macOS, in its own folder and in Chrome's", () => {
  const registrationsOn = (system) =>
    platformOf({ system, env: {}, userHome: '/u', root: '/' }).desktop.registrationsOf(browserNamed('Arc'));
  expect(registrationsOn('darwin')).toEqual([
    expect.stringContaining('Arc/User Data'),
    expect.stringContaining('Google/Chrome'),
  ]);
  expect(registrationsOn('linux')).toEqual([]);
});
