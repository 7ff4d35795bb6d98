import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../../broker/client/connection.js';
import { Session } from '../../../broker/daemon/api/session.js';
import { Registry } from '../../../broker/daemon/providers/registry.js';
import { Signals } from '../../../broker/daemon/signals.js';
import { readLines } from '../../../broker/read-lines.js';
import { Config } from '../../../shared/config.js';
import { describeError } from '../../../shared/errors.js';
import { BUILD } from '../../../shared/version.js';
import { PROVIDER_METHODS } from '../../../shared/wire/provider/provider.js';
import { scratchFolder } from '../cli/scratch.js';

function startRegistry() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const log = { note() {}, fault() {} };
  const journal = { providers: { entries: () => [], set() {} }, leftRequests: { entries: () => [] } };
  const registry = new Registry({ journal, log, signals: new Signals(), settings: { config: Config.parse({}) } });
  const session = new Session({ registry, log });
  const call = (method, params) => session.answer({ id: 1, method, params });
  const fields = {
    protocol: 1,
    providerId: 'p',
    providerInstanceId: 'run',
    browserProduct: 'Chrome',
    capabilities: [],
  };
  return { registry, call, register: (changes) => call('register', { ...fields, ...changes }) };
}

test.for([
  { build: '0.1.0' },
  { build: '0.2.0' },
  { build: '0.2.0+000000000000' },
  { build: '9.0.0+000000000000', protocol: 9, capabilities: undefined },
])('an extension of build $build can claim nothing, and is listed until its reload', async (changes) => {
  const { registry, call, register } = startRegistry();
  expect((await register(changes)).error).toMatchObject({ code: 'version_mismatch' });
  expect((await call('claim', {})).error).toMatchObject({ code: 'provider_disconnected' });
  expect(registry.otherBuilds.attention()).toMatchObject([{ code: 'version_mismatch', providerId: 'p' }]);
  expect(['p', 'another'].map((account) => registry.mismatchIn(account)?.code)).toEqual([
    'version_mismatch',
    undefined,
  ]);
  expect(await register({ build: BUILD })).toMatchObject({ ok: true });
  expect(registry.otherBuilds.attention()).toEqual([]);
});

test('a refused extension is listed for as long as it keeps trying', async () => {
  const { registry, register } = startRegistry();
  for (const _ of [1, 2, 3]) {
    await register({ build: '0.2.0' });
    vi.advanceTimersByTime(60_000);
    expect(registry.otherBuilds.attention()).toHaveLength(1);
  }
  vi.advanceTimersByTime(60_000);
  expect(registry.otherBuilds.attention()).toEqual([]);
});

test('the extension takes a registration only from a broker of its own build', () => {
  const takes = (build) =>
    PROVIDER_METHODS.register.result.safeParse({
      build,
      generation: 1,
      settings: { streamWitness: true, selectors: {}, draw: 'debugger', leftRequests: [] },
    }).success;
  expect([BUILD, '0.2.0+000000000000', undefined].map(takes)).toEqual([true, false, false]);
});

test("a client tells a parameter that an earlier broker lacks from the caller's own mistake", async () => {
  const path = join(scratchFolder(), 'socket');
  const error = describeError('invalid_request', 'In the parameters of list, it has an unknown field.');
  const server = createServer((socket) =>
    readLines(socket, (line) => socket.write(`${JSON.stringify({ id: JSON.parse(line).id, ok: false, error })}\n`)),
  ).listen(path);
  const connection = new Connection(createConnection(path));
  onTestFinished(() => void server.close(connection.close()));
  await expect(connection.call('list', { prefix: 'a' })).rejects.toMatchObject({ code: 'version_mismatch' });
  await expect(connection.call('list', { prefx: 'a' })).rejects.toMatchObject({ code: 'invalid_request' });
});
