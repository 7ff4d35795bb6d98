import type { Readable } from 'node:stream';
import { MAX_NATIVE_FRAME_BYTES } from '../../shared/limits.js';
import type { Piece } from '../../shared/wire/envelope.js';

const HEADER_BYTES = 4;
/** A UTF-16 unit takes at most six bytes once escaped, and the wrapper a few more. */
const PIECE_LENGTH = Math.floor(MAX_NATIVE_FRAME_BYTES / 7);

let wholes = 0;

function frame(json: Buffer): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(json.length);
  return Buffer.concat([header, json]);
}

/** One message as native frames, each small enough for the browser to accept. */
export function toFrames(json: Buffer): Buffer[] {
  if (json.length <= MAX_NATIVE_FRAME_BYTES) return [frame(json)];
  const text = json.toString();
  const whole = wholes++;
  const frames: Buffer[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    // The browser's JSON parser would replace the halves of a split surrogate pair.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const piece: Piece = { whole, piece: text.slice(start, end), last: end >= text.length };
    frames.push(frame(Buffer.from(JSON.stringify(piece))));
  }
  return frames;
}

export function readFrames(stream: Readable, onFrame: (json: Buffer) => void): void {
  let parts: Buffer[] = [];
  let size = 0;
  let needed = HEADER_BYTES;
  stream.on('data', (chunk: Buffer) => {
    parts.push(chunk);
    size += chunk.length;
    if (size < needed) return;
    let rest = Buffer.concat(parts);
    for (;;) {
      needed = HEADER_BYTES + (rest.length >= HEADER_BYTES ? rest.readUInt32LE() : 0);
      if (rest.length < needed) break;
      onFrame(rest.subarray(HEADER_BYTES, needed));
      rest = rest.subarray(needed);
    }
    parts = [rest];
    size = rest.length;
  });
}
