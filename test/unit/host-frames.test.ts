import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFrames, toFrames } from '../../broker/host/frames.js';
import { MAX_NATIVE_FRAME_BYTES } from '../../shared/limits.js';

function read(bytes, chunkLength) {
  const stream = new PassThrough();
  const messages = [];
  readFrames(stream, (json) => messages.push(JSON.parse(json)));
  for (let start = 0; start < bytes.length; start += chunkLength)
    stream.emit('data', bytes.subarray(start, start + chunkLength));
  return messages;
}

test('frames read the same however the bytes are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), fc.integer({ min: 1, max: 40 }), (texts, chunkLength) => {
      const bytes = Buffer.concat(texts.flatMap((text) => toFrames(Buffer.from(JSON.stringify(text)))));
      expect(read(bytes, chunkLength)).toEqual(texts);
    }),
    { seed: 1 },
  );
});

test.for(['\u0001', '"', '🎉', 'a🎉'])(
  'a large message of %j goes in whole-character pieces that the browser accepts',
  (unit) => {
    const message = { text: unit.repeat(600_000) };
    const frames = toFrames(Buffer.from(JSON.stringify(message)));
    const pieces = read(Buffer.concat(frames), 65_536);
    expect(Math.max(...frames.map(({ length }) => length))).toBeLessThanOrEqual(MAX_NATIVE_FRAME_BYTES);
    expect(pieces.filter(({ piece }) => !piece.isWellFormed())).toEqual([]);
    expect(JSON.parse(pieces.map(({ piece }) => piece).join(''))).toEqual(message);
  },
);
