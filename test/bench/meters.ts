// What processes and pages use. The process figures come from /proc, so they need Linux.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import WebSocket from 'ws';
import { Commands } from '../../simulator/browser/commands.js';
import { KB } from './figures.js';

const statusOf = (pid, name) => new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];

export const residentBytes = (pid) => statusOf(pid, 'VmRSS') * KB;
export const peakBytes = (pid) => statusOf(pid, 'VmHWM') * KB;

/** Over all of the process's threads. */
export const cpuMs = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6)
    .reduce((sum, spent) => sum + spent);

export function hostPidOf(browser) {
  const children = readdirSync(`/proc/${browser.pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${browser.pid}/task/${thread}/children`, 'utf8').split(' ').filter(Boolean),
  );
  return children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('host.js'));
}

/** A DevTools session with the first page or worker whose address has this part. Needs `debuggingPort`. */
export async function inspect(browser, urlPart) {
  const targets = await (await fetch(`${browser.debuggingUrl}/json/list`)).json();
  const socket = new WebSocket(targets.find(({ url }) => url.includes(urlPart)).webSocketDebuggerUrl);
  const commands = new Commands((json) => socket.send(json));
  socket.on('message', (json) => commands.receive(String(json))).on('close', () => commands.close('it has closed'));
  await once(socket, 'open');
  return { send: (method, params) => commands.send(method, params), close: () => socket.close() };
}

/** What is left of the JavaScript heap after a collection. */
export async function heapBytes(browser, urlPart) {
  const { send, close } = await inspect(browser, urlPart);
  await send('HeapProfiler.collectGarbage');
  return (await send('Runtime.getHeapUsage').finally(close)).usedSize;
}
