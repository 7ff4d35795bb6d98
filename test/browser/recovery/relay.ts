// Stands between a browser and its real native host, so that a test can stall the line at a chosen frame.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { readFrames, toFrames } from '../../../broker/host/frames.js';
import { quoteForShell } from '../../../broker/platform/unix/launcher.js';
import { registrationIn } from '../../../broker/platform/unix/unix.js';
import { until } from '../../support/rig.js';

const PIPE = `const socket = require('net').connect(process.argv[1]);
process.stdin.pipe(socket).on('close', process.exit).pipe(process.stdout);`;

/** One direction of the line. A stall keeps a frame and all that follows it, the end of the line included. */
class Direction {
  #stallsAt;
  #kept;

  /** Resolves once a frame has passed the test, and is being kept. */
  stallAt(test) {
    this.#stallsAt = test;
    return until(() => this.#kept, `a frame that passes ${test}`);
  }

  release(passes = () => true) {
    const kept = this.#kept ?? [];
    this.#kept = this.#stallsAt = undefined;
    for (const { step, frame } of kept) if (!frame || passes(frame)) step();
  }

  carry(from, to) {
    const pass = (step, frame) => (this.#kept ? this.#kept.push({ step, frame }) : step());
    readFrames(from, (json) => {
      const frame = JSON.parse(json);
      if (!this.#kept && this.#stallsAt?.(frame)) this.#kept = [];
      pass(() => to.write(Buffer.concat(toFrames(json))), frame);
    });
    from.on('close', () => pass(() => to.end()));
    // Either end may be killed at any moment.
    to.on('error', () => {});
  }
}

export const isArm = ({ method }) => method === 'arm';
export const isPermit = ({ result }) => result?.nonce !== undefined;

/** Passes the first frame after the request for a permit, so that the broker hears nothing of the click. */
export function afterArm() {
  let hasArmed = false;
  return (frame) => {
    const isAfter = hasArmed;
    hasArmed ||= isArm(frame);
    return isAfter && frame.method !== 'heartbeat';
  };
}

/** Puts the relay into the host manifest of the rig's main profile. */
export async function startRelay(rig) {
  const registration = registrationIn(join(rig.scratch, 'profile', 'NativeMessagingHosts'));
  const manifest = JSON.parse(readFileSync(registration, 'utf8'));
  const [socketPath, program] = [join(rig.scratch, 'relay.sock'), join(rig.scratch, 'relay')];
  const [toBroker, toBrowser] = [new Direction(), new Direction()];
  const hosts = [];
  const server = createServer((browser) => {
    const host = spawn(manifest.path, { env: rig.env, stdio: ['pipe', 'pipe', 'ignore'] });
    hosts.push(host);
    toBroker.carry(browser, host.stdin);
    toBrowser.carry(host.stdout, browser);
  });
  await once(server.listen(socketPath), 'listening');
  const command = [process.execPath, '-e', PIPE, socketPath].map(quoteForShell).join(' ');
  writeFileSync(program, `#!/bin/sh\nexec ${command}\n`, { mode: 0o700 });
  writeFileSync(registration, JSON.stringify({ ...manifest, path: program }));
  await rig.killBroker();
  await until(async () => (await rig.client.status()).providers.some(({ connected }) => connected), 'the relay');

  return {
    toBroker,
    toBrowser,
    killHost: () => hosts.at(-1).kill('SIGKILL'),
    /** Of the frames that were kept, only those that pass arrive. */
    release(passes) {
      toBroker.release(passes);
      toBrowser.release(passes);
    },
    close() {
      server.close();
      for (const host of hosts) host.kill('SIGKILL');
    },
  };
}
