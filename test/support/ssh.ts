// A real sshd on loopback, with keys of its own, that lets in whoever runs the tests.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';

export const SSHD = '/usr/sbin/sshd';
export const hasSshd = existsSync(SSHD);

/** The connections pass a proxy, whose `cut` ends them and whose `mute` lets nothing more through them. */
export async function startSsh(dir) {
  mkdirSync(dir);
  for (const name of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(dir, name)]);
  const settings = [
    `HostKey ${dir}/host`,
    `AuthorizedKeysFile ${dir}/user.pub`,
    'StrictModes no',
    'StreamLocalBindUnlink yes',
  ];
  const closed = [
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    'PermitUserRC no',
    `SetEnv HOME=${dir}`,
  ];
  writeFileSync(join(dir, 'config'), [...settings, ...closed, ''].join('\n'));
  // Run as root, sshd wants this folder, which only its service makes.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  const open = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    const daemon = spawn(SSHD, ['-i', '-f', join(dir, 'config'), '-E', join(dir, 'log')]);
    const link = { socket, daemon };
    open.add(link);
    socket.pipe(daemon.stdin.on('error', () => {}));
    daemon.stdout.pipe(socket);
    socket
      .on('error', () => {})
      .on('close', () => {
        open.delete(link);
        daemon.stdin.destroy();
        daemon.stdout.destroy();
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const options = [
    'StrictHostKeyChecking=no',
    'UserKnownHostsFile=/dev/null',
    'BatchMode=yes',
    'LogLevel=ERROR',
    'KexAlgorithms=curve25519-sha256',
  ];
  const cut = () => {
    for (const { socket } of open) socket.destroy();
  };
  return {
    args: [
      '-F',
      '/dev/null',
      '-i',
      join(dir, 'user'),
      '-p',
      String(server.address().port),
      ...options.flatMap((one) => ['-o', one]),
      '127.0.0.1',
    ],
    cut,
    mute() {
      for (const { socket, daemon } of open) {
        socket.unpipe().resume();
        daemon.stdout.unpipe();
      }
    },
    close() {
      cut();
      server.close();
    },
  };
}
