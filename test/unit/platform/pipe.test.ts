// The pipe's greeting, over a Unix socket. scripts/check-windows.mjs runs it over a real pipe.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { dialBroker } from '../../../broker/client/reach-broker.js';
import { locateHome } from '../../../broker/home.js';
import { greet, newPipe } from '../../../broker/platform/windows/pipe.js';
import { madeUpMachine } from './machine.js';

async function serving(accept) {
  const { root } = madeUpMachine('win32');
  const home = locateHome(root, 'win32');
  const pipe = { ...newPipe(), path: join(root, 'pipe') };
  writeFileSync(home.socket, JSON.stringify(pipe));
  const server = createServer((socket) => accept(socket, pipe));
  await once(server.listen(pipe.path), 'listening');
  onTestFinished(() => void server.close());
  return { home, pipe };
}

const echoing = async (socket, pipe) =>
  (await greet(socket, pipe, 'broker')) === 'proven' && socket.on('data', (line) => socket.end(line));

test('two ends that know the secret go on with their own lines', async () => {
  const { home } = await serving(echoing);
  const socket = await dialBroker(home);
  socket.write('hello\n');
  expect(String(await once(socket, 'data'))).toBe('hello\n');
});

test('a caller without the secret gets no further than the greeting', async () => {
  const { pipe } = await serving(echoing);
  const socket = createConnection(pipe.path);
  socket.write(`${'a'.repeat(64)}\n${'b'.repeat(64)}\nhello\n`);
  expect(await text(socket)).toMatch(/^([\da-f]{64}\n){1,2}$/);
});

test.for([
  ['has another secret', (socket) => greet(socket, newPipe(), 'broker')],
  ['mirrors the client', (socket) => socket.on('error', () => {}).pipe(socket)],
  ['hangs up', (socket) => socket.destroy()],
])('a pipe whose owner %s counts as no broker', async ([, accept]) => {
  const { home } = await serving(accept);
  expect(await dialBroker(home)).toBeUndefined();
});
