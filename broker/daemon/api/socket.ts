import type { Socket } from 'node:net';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_SOCKET_LINE_BYTES } from '../../../shared/limits.js';
import type { Reply } from '../../../shared/wire/envelope.js';
import { readLines } from '../../read-lines.js';
import { failed, INVALID_ID, type Session } from './session.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function serve(socket: Socket, session: Session): void {
  let unanswered = 0;
  /** A client may close its sending side and still read, as `echo … | nc` does. */
  const endIfDone = (): void => {
    if (socket.readableEnded && unanswered === 0) socket.end();
  };
  const send = (reply: Reply): void => {
    // A client that does not read its replies is not read either, so it costs no more memory.
    if (socket.writable && !socket.write(`${JSON.stringify(reply)}\n`)) socket.pause();
  };
  const refuse = (error: TabtetherError): void => send(failed(INVALID_ID, error));

  function receive(line: Buffer): void {
    let message: unknown;
    try {
      const text = utf8.decode(line);
      if (!text.trim()) return;
      message = JSON.parse(text);
    } catch {
      refuse(new TabtetherError('invalid_request', 'The line is not JSON in UTF-8.'));
      return;
    }
    unanswered++;
    void session.answer(message).then((reply) => {
      send(reply);
      unanswered--;
      endIfDone();
    });
  }

  readLines(socket, receive, {
    maxBytes: MAX_SOCKET_LINE_BYTES,
    onTooLong: () => refuse(new TabtetherError('line_too_long', 'The line is over the limit of 32 MB.')),
  });
  socket.on('drain', () => socket.resume());
  socket.on('end', () => {
    if (session.isProvider) socket.destroy();
    // Writing nothing fails if the client has gone altogether, and that closes the socket.
    else if (unanswered > 0) socket.write('');
    endIfDone();
  });
  socket.on('error', () => socket.destroy());
  socket.on('close', () => session.close());
}
