// What processes and pages use. The process figures come from /proc, so they need Linux.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import WebSocket from 'ws';
import { Commands } from '../../simulator/browser/commands.js';
import { KB } from './figures.js';

const statusOf = (pid, name) => new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];

export const residentBytes = (pid) => statusOf(pid, 'VmRSS') * KB;
export const peakBytes = (pid) => statusOf(pid, 'VmHWM') * KB;

const threadMs = (pid, thread) =>
  Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6;

/** Over all of the process's threads. */
export const cpuMs = (pid) => readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + threadMs(pid, thread), 0);

/** The processor time of the main thread that did most in any page's process. DevTools' own count restarts with a load. */
export async function pageThreadMs(browser, work) {
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  const isOfPage = ({ type, id }) =>
    type === 'renderer' && !readFileSync(`/proc/${id}/cmdline`, 'utf8').includes('--extension-process');
  const pids = processInfo.filter(isOfPage).map(({ id }) => id);
  const before = pids.map((pid) => threadMs(pid, pid));
  await work();
  return Math.max(...pids.map((pid, at) => (existsSync(`/proc/${pid}`) ? threadMs(pid, pid) - before[at] : 0)));
}

export function hostPidOf(browser) {
  const children = readdirSync(`/proc/${browser.pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${browser.pid}/task/${thread}/children`, 'utf8').split(' ').filter(Boolean),
  );
  return children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('host.js'));
}

/** A DevTools session with the first page or worker that has this id, or this part in its address. Needs `debuggingPort`. */
export async function inspect(browser, urlPart) {
  const targets = await (await fetch(`${browser.debuggingUrl}/json/list`)).json();
  const socket = new WebSocket(
    targets.find(({ id, url }) => id === urlPart || url.includes(urlPart)).webSocketDebuggerUrl,
  );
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
