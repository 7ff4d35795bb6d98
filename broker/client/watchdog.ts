// Tells a broker that is frozen from one that is slow.

import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { TabtetherError } from '../../shared/errors.js';
import type { Home } from '../home.js';

const LOOK_EVERY_MS = 250;
const PING_EVERY_MS = 1000;
/** How long a broker may be silent while it does nothing, and while it works. A stopped one is given no time. */
const IDLE_SILENCE_MS = 3000;
const BUSY_SILENCE_MS = 30_000;

/** A frozen broker cannot be asked, but each log file names the process that writes it. */
async function pidIn(home: Home): Promise<number | undefined> {
  const log = await readFile(home.log, 'utf8').catch(() => '');
  const pid = [...log.matchAll(/"what":"(?:started|log_begun)","pid":(\d+)/g)].at(-1)?.[1];
  return pid === undefined ? undefined : Number(pid);
}

/** The letter that `ps` gives. Absent if there is no such process. */
async function stateOf(pid: number): Promise<string | undefined> {
  try {
    if (process.platform === 'linux') return /.*\) (\w)/s.exec(await readFile(`/proc/${pid}/stat`, 'utf8'))?.[1];
    return (await promisify(execFile)('ps', ['-o', 'stat=', '-p', String(pid)])).stdout.trim()[0];
  } catch {
    return undefined;
  }
}

function unresponsive(pid: number | undefined, isStopped: boolean): TabtetherError {
  const who = pid === undefined ? 'The broker' : `The broker (pid ${pid})`;
  const message = `${who} ${isStopped ? 'is suspended' : 'does not answer'}. It may yet carry out what it was sent.`;
  const fix = pid && `Continue it with \`kill -CONT ${pid}\`, or end it with \`kill -9 ${pid}\`; no turn is lost.`;
  return new TabtetherError('broker_unresponsive', message, { fix: fix || undefined });
}

export class Watchdog {
  private heard = 0;
  private probing?: Promise<TabtetherError | undefined>;

  constructor(
    private readonly ping: () => void,
    private readonly home?: Home,
    private readonly idleSilenceMs = (): number => IDLE_SILENCE_MS,
  ) {}

  noteSignOfLife(): void {
    this.heard++;
  }

  /** From `dueMs` on, checks that the broker lives, for as long as the call takes. Gives the way to stop. */
  watch(dueMs: number, fail: (error: TabtetherError) => void): () => void {
    let isOver = false;
    const check = async (): Promise<void> => {
      this.probing ??= this.probe().finally(() => {
        this.probing = undefined;
      });
      const error = await this.probing;
      if (isOver) return;
      if (error) fail(error);
      else timer = setTimeout(check, PING_EVERY_MS).unref();
    };
    let timer = setTimeout(check, dueMs).unref();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }

  /** It counts its own looks, so time in which this process slept is not held against the broker. */
  private async probe(): Promise<TabtetherError | undefined> {
    const before = this.heard;
    let pid: number | undefined;
    this.ping();
    for (let silentMs = LOOK_EVERY_MS, idleMs = 0; ; silentMs += LOOK_EVERY_MS) {
      await pause(LOOK_EVERY_MS, undefined, { ref: false });
      if (this.heard === before) pid ??= this.home && (await pidIn(this.home));
      const state = pid === undefined ? undefined : await stateOf(pid);
      if (this.heard !== before) return undefined;
      const isStopped = state === 'T' || state === 't';
      if (!state || !'RDU'.includes(state)) idleMs += LOOK_EVERY_MS;
      const limitMs = this.idleSilenceMs();
      if (isStopped || idleMs >= limitMs || silentMs >= Math.max(limitMs, BUSY_SILENCE_MS)) {
        return unresponsive(state ? pid : undefined, isStopped);
      }
    }
  }
}
