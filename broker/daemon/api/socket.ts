import type { Socket } from 'node:net';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_SOCKET_LINE_BYTES } from '../../../shared/limits.js';
import type { Reply, Request } from '../../../shared/wire/envelope.js';
import { readLines } from '../../read-lines.js';
import { withoutPaths } from './remote-session.js';
import { failed, INVALID_ID, type Session } from './session.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Many of these can end at once. They change nothing, so a reply that has no room is dropped and made again later. */
const WAITS = ['wait', 'progress', 'events'];

/** A client that does not read its replies is not served either, so it costs no more memory than one of them. */
export function serve(socket: Socket, session: Session): void {
  const jobs: (() => void)[] = [];
  let isResting = false;
  let unanswered = 0;
  const isFull = (): boolean => socket.writable && socket.writableNeedDrain;

  /** One job a round of the event loop: its reply is out before the next begins, and other clients get their turn. */
  function work(): void {
    if (isResting || isFull()) return;
    const job = jobs.shift();
    if (!job) {
      settle();
      return;
    }
    isResting = true;
    setImmediate(() => {
      isResting = false;
      work();
    });
    job();
  }

  function settle(): void {
    if (socket.destroyed) session.close();
    else if (!socket.readableEnded) socket.resume();
    else if (session.isProvider) socket.destroy();
    // A client may close its sending side and still read, as `echo … | nc` does.
    else if (unanswered === 0) socket.end();
    // Writing nothing fails if the client has gone altogether, and that closes the socket.
    else socket.write('');
  }

  function queue(job: () => void): void {
    jobs.push(job);
    work();
    if (jobs.length > 0) socket.pause();
  }

  function send(reply: Reply): void {
    if (socket.writable) socket.write(`${JSON.stringify(reply, session.isRemote ? withoutPaths : undefined)}\n`);
  }

  async function answer(message: unknown): Promise<void> {
    unanswered++;
    const reply = await session.answer(message);
    unanswered--;
    const request = message as Request;
    if (reply.ok && isFull() && WAITS.includes(request.method)) answerLater(request);
    else send(reply);
    work();
  }

  function answerLater(request: Request): void {
    queue(() => answer({ ...request, params: { ...(request.params as object), timeoutMs: 0 } }));
  }

  function receive(line: Buffer): void {
    try {
      const text = utf8.decode(line);
      if (text.trim()) void answer(JSON.parse(text));
    } catch {
      send(failed(INVALID_ID, new TabtetherError('invalid_request', 'The line is not JSON in UTF-8.')));
    }
  }

  const tooLong = new TabtetherError('line_too_long', 'The line is over the limit of 32 MB.');
  readLines(socket, (line) => queue(() => receive(line)), {
    maxBytes: MAX_SOCKET_LINE_BYTES,
    onTooLong: () => queue(() => send(failed(INVALID_ID, tooLong))),
  });
  for (const event of ['drain', 'end', 'close']) socket.on(event, work);
  socket.on('error', () => socket.destroy());
}
