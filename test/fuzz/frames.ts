import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { readFrames, toFrames } from '../../broker/host/frames.js';
import { MAX_NATIVE_FRAME_BYTES } from '../../shared/limits.js';

/** However the bytes are cut, each message comes back whole, and what follows them cannot change that. */
export const frames = () => ({
  run({ some, text, below, cut, bytes }) {
    const sent = some(4, () =>
      JSON.stringify({ text: text().repeat(below(30) ? 1 : 8) + '😀'.repeat(below(50) ? 1 : 150_000) }),
    );
    const framed = sent.flatMap((json) => toFrames(Buffer.from(json)));
    assert(framed.every(({ length }) => length <= MAX_NATIVE_FRAME_BYTES + 4));
    const stream = new EventEmitter();
    const read = [];
    readFrames(stream, (frame) => read.push(frame.toString()));
    for (const piece of cut(Buffer.concat([...framed, bytes(below(2) * 40)]))) stream.emit('data', piece);

    const received = [];
    let joined = '';
    for (const json of read.slice(0, framed.length)) {
      const { piece, last = true } = JSON.parse(json);
      joined += piece ?? json;
      if (last) received.push(joined);
      if (last) joined = '';
    }
    assert.deepEqual(received, sent);
  },
});
