// The browser's native host. It only reframes, and lives as long as one connection to one broker.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { describeError, type ErrorInfo, toErrorInfo } from '../../shared/errors.js';
import { dialBroker, reachBroker } from '../client/reach-broker.js';
import { locateHome } from '../home.js';
import { readLines } from '../read-lines.js';
import { readFrames, toFrames } from './frames.js';

const STOPPED_PAUSE_MS = 250;
const FAILED_PAUSE_MS = 3000;
const NEWLINE = Buffer.from('\n');
/** Firefox's first argument is the host manifest's path, and Chromium's is the extension's origin. */
const isInJob = process.platform === 'win32' && !!process.argv[2]?.endsWith('.json');

function toBrowser(json: Buffer): void {
  for (const frame of toFrames(json)) process.stdout.write(frame);
}

/** Stays with the browser while there is no broker, since nothing could wake its worker once it has stopped. */
async function awaitBroker(): Promise<Socket> {
  let told: string | undefined;
  const tell = (notice: ErrorInfo): void => {
    if (notice.message !== told) toBrowser(Buffer.from(JSON.stringify({ notice })));
    told = notice.message;
  };
  for (;;) {
    try {
      const home = locateHome();
      const mayStart = existsSync(home.dir) && !existsSync(home.stopMarker);
      const socket = await (mayStart ? reachBroker(home, { isInJob }) : dialBroker(home));
      if (socket) return socket;
      tell({
        ...describeError('broker_unavailable', 'The broker is stopped.'),
        fix: 'Run `tabtether status` to start it.',
      });
      await pause(STOPPED_PAUSE_MS);
    } catch (error) {
      tell(toErrorInfo(error));
      await pause(FAILED_PAUSE_MS);
    }
  }
}

const broker = awaitBroker();
readFrames(process.stdin, (json) => void broker.then((socket) => socket.write(Buffer.concat([json, NEWLINE]))));
process.stdin.on('end', () => process.exit());
process.stdout.on('error', () => process.exit());

const socket = await broker;
readLines(socket, toBrowser);
socket.on('close', () => process.stdout.end(() => process.exit()));
