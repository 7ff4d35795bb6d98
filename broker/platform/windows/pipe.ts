// Any user of the machine can list pipes, connect to one, and take the name of one that has closed. So each end
// proves that it knows the secret in the home's pipe file, and the secret itself never travels.
import type { Socket } from 'node:net';
import { TabtetherError } from '../../../shared/errors.js';
import type { Home } from '../../home.js';
import { readJson } from '../files.js';
import type { Machine } from '../machine.js';

const LINE_BYTES = 65;
const GREETING_LIMIT_MS = 10_000;

export interface Pipe {
  path: string;
  secret: string;
}

const random = (): string => Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString('hex');

export const newPipe = (): Pipe => ({ path: `\\\\.\\pipe\\tabtether-${random().slice(0, 32)}`, secret: random() });

export function readPipe(home: Home): Pipe | undefined {
  const { path, secret } = (readJson(home.socket) ?? {}) as Partial<Pipe>;
  return typeof path === 'string' && typeof secret === 'string' ? { path, secret } : undefined;
}

/** A folder in the user's profile is private already. Any other may be open to every user. */
export function makePrivate({ env, userHome, run }: Machine, home: Home): void {
  if (home.dir.toLowerCase().startsWith(`${userHome.toLowerCase()}\\`)) return;
  const user = [env.USERDOMAIN, env.USERNAME].filter(Boolean).join('\\');
  const { ok, text } = run('icacls.exe', [home.dir, '/inheritance:r', '/grant:r', `${user}:(OI)(CI)F`]);
  if (!ok) throw new TabtetherError('home_invalid', `${home.dir} cannot be made private: ${text}`);
}

/** Takes one line of the greeting and no more. Empty once the other end has gone. */
function readLine(socket: Socket): Promise<string> {
  return new Promise((resolve) => {
    const attempt = (): void => {
      const line: Buffer | null = socket.read(LINE_BYTES);
      if (!line && !socket.destroyed && !socket.readableEnded) return;
      socket.off('readable', attempt).off('end', attempt).off('close', attempt);
      resolve(line?.toString().trim() ?? '');
    };
    socket.on('readable', attempt).on('end', attempt).on('close', attempt);
    attempt();
  });
}

/** Each end sends a random line, and answers the other's with its HMAC. The role keeps an answer from being mirrored. */
export async function greet(
  socket: Socket,
  { secret }: Pipe,
  role: 'broker' | 'client',
): Promise<'proven' | 'refused' | 'silent'> {
  socket.on('error', () => socket.destroy());
  // Loaded late, since `status` bundles this file on every platform and pays for each import.
  const { createHmac, timingSafeEqual } = await import('node:crypto');
  const proof = (by: string, challenge: string): string =>
    createHmac('sha256', secret).update(`${by} ${challenge}`).digest('hex');
  let isSilent = false;
  const timer = setTimeout(() => {
    isSilent = true;
    socket.destroy();
  }, GREETING_LIMIT_MS);

  const challenge = random();
  socket.write(`${challenge}\n`);
  const theirs = await readLine(socket);
  if (socket.writable) socket.write(`${proof(role, theirs)}\n`);
  const given = Buffer.from(await readLine(socket));
  clearTimeout(timer);

  const due = Buffer.from(proof(role === 'broker' ? 'client' : 'broker', challenge));
  if (given.length === due.length && timingSafeEqual(given, due) && !socket.destroyed) return 'proven';
  socket.destroy();
  return isSilent ? 'silent' : 'refused';
}
