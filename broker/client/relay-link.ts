import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Link } from './connection.js';

const KEPT_CHARACTERS = 400;

/** Runs the person's command line, whose standard input and output lead to `tabtether relay`. */
export function openRelayLink(command: string): Link {
  // Not detached, so that ssh can still ask for a passphrase on the terminal.
  const child = spawn(command, { shell: true, windowsHide: true });
  const pipes = [child.stdin, child.stdout, child.stderr] as Socket[];
  let complaint = '';
  const link = new Duplex({
    read: () => undefined,
    // A write fails only when the command has ended, which `close` reports.
    write: (bytes: Buffer, _encoding, done) => child.stdin.write(bytes, () => done()),
    destroy(error, done) {
      for (const pipe of pipes) pipe.destroy();
      child.kill();
      child.unref();
      done(error);
    },
  });
  child.stdin.on('error', () => undefined);
  child.stdout.on('data', (bytes: Buffer) => link.push(bytes));
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-KEPT_CHARACTERS);
  });
  child.once('close', () => link.destroy());
  child.once('error', (error) => {
    complaint = error.message;
    link.destroy();
  });
  const forAll = (method: 'ref' | 'unref') => (): void => {
    if (!link.destroyed) for (const handle of [child, ...pipes]) handle[method]();
  };
  return Object.assign(link, { ref: forAll('ref'), unref: forAll('unref'), complaint: () => complaint });
}
