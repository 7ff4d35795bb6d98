import { spawn } from 'node:child_process';
import type { ErrorInfo } from '../../shared/errors.js';
import type { Check } from '../../shared/wire/page-reports.js';
import { type Home, locateHome } from '../home.js';
import { readFrames, toFrames } from '../host/frames.js';
import { parseJson } from '../platform/files.js';
import { platformOf } from '../platform/index.js';
import type { Desktop } from '../platform/platform.js';
import { extensionIds } from './extension-copy.js';
import { desktopOf, readRecord } from './registration.js';

const REPLY_LIMIT_MS = 15_000;
const HEALTH = Buffer.from(JSON.stringify({ id: 'doctor', method: 'health', params: {} }));

const verdict = (status: Check['status'], detail: string, fix?: string): Check => ({
  name: 'host',
  status,
  detail,
  fix,
});
const broken = (detail: string, fix = 'Run `tabtether setup`.'): Check => verdict('broken', detail, fix);

function startHost(desktop: Desktop, home: Home, signal?: AbortSignal): Promise<Check> {
  const { command, args, cwd, env } = desktop.hostCommand(home);
  const origin = `chrome-extension://${extensionIds().chromium}/`;
  const host = spawn(command, [...args, origin], { cwd, env, windowsHide: true });
  let timer: NodeJS.Timeout;
  let complaint = '';
  let hasPrinted = false;
  let silence = (): Check =>
    hasPrinted
      ? broken('The host prints something that is not a frame.')
      : broken('The host started, but no broker answered through it.', 'Mend the broker first.');

  return new Promise<Check>((resolve) => {
    timer = setTimeout(() => resolve(silence()), REPLY_LIMIT_MS);
    signal?.addEventListener('abort', () => resolve(silence()));
    host.once('error', (error) => resolve(broken(`The host cannot be started: ${error.message}.`)));
    host.once('close', (code) => {
      const lines = complaint.trim().split('\n');
      const cause = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
      resolve(broken(`The host ended with ${code} before it replied. ${cause}`.trim()));
    });
    host.stderr.on('data', (text) => {
      complaint += text;
    });
    host.stdout.once('data', () => {
      hasPrinted = true;
    });
    readFrames(host.stdout, (json) => {
      const { ok, notice } = (parseJson(json.toString()) ?? {}) as { ok?: boolean; notice?: ErrorInfo };
      if (ok) resolve(verdict('ok', 'Started as a browser starts it, the host reached the broker.'));
      if (!notice) return;
      silence = () => broken(`The host reaches no broker. ${notice.message}`, notice.fix);
      // A stopped broker is about to be started by doctor's other checks.
      if (notice.code !== 'broker_unavailable') resolve(silence());
    });
    host.stdin.on('error', () => {}).write(Buffer.concat(toFrames(HEALTH)));
  }).finally(() => {
    clearTimeout(timer);
    for (const stream of [host.stdin, host.stdout, host.stderr]) stream.destroy();
    host.kill();
  });
}

/** Starts the host as a browser would, without this shell's variables, and has it carry one call to the broker. */
export async function checkHost(
  { home: chosen, signal }: { home?: string; signal?: AbortSignal } = {},
  platform = platformOf(),
): Promise<Check> {
  const home = locateHome(chosen);
  const desktops = new Set(readRecord(home)?.registrations.map((one) => desktopOf(platform, one)));
  const checks = await Promise.all([...desktops].map((desktop) => startHost(desktop, home, signal)));
  return checks.find(({ status }) => status === 'broken') ?? checks[0] ?? verdict('skipped', 'No host is registered.');
}
