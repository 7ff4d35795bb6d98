// Each stated limit at a tenth of its size, at its size and at ten times, with the broker's heap and the time capped.
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as limit from '../../shared/limits.js';
import { newConversation, withRig } from './drivers.js';
import { MB, megabytes, ms, prose, row } from './figures.js';
import { peakBytes } from './meters.js';

const HEAP_CAP_MB = 256;
const TIME_CAP_MS = 60_000;
const REFUSAL_MS = 1000;
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

function image(rig, size) {
  const path = join(rig.scratch, `${crypto.randomUUID()}.png`);
  writeFileSync(path, PNG_SIGNATURE);
  truncateSync(path, size);
  return path;
}

function turnWith(rig, fields) {
  const request = { key: crypto.randomUUID(), prompt: 'Look', conversation: rig.chat.url, ...fields };
  return async () => (await rig.turn(request, TIME_CAP_MS)).state;
}

function socketLine(rig, length) {
  const line = Buffer.alloc(length + 1, ' ');
  line.write('{"id":1,"method":"health"}');
  line.write('\n', length);
  return async () => {
    const socket = createConnection(join(rig.home, 'broker.sock'));
    // The broker may hang up before the whole of a refused line is written.
    socket.on('error', () => {}).write(line);
    const reply = JSON.parse((await once(socket, 'data'))[0]);
    socket.destroy();
    return reply.error?.code ?? 'done';
  };
}

/** `prepare` makes the input, and gives the work that is timed. `beyond` is how ten times the size must end. */
const LIMITS = [
  {
    name: 'A prompt of 4 MB',
    size: limit.MAX_PROMPT_BYTES,
    beyond: 'prompt_too_large',
    prepare: (rig, size) => turnWith(rig, { prompt: prose('Long', size) }),
  },
  {
    name: '120,000 typed characters',
    size: limit.MAX_TYPED_CHARACTERS,
    beyond: 'done',
    prepare: (rig, size) => turnWith(rig, { prompt: prose('Typed', size) }),
  },
  {
    name: 'A file of 100 MB',
    size: limit.MAX_FILE_BYTES,
    beyond: 'file_too_large',
    prepare: (rig, size) => turnWith(rig, { files: [image(rig, size)] }),
  },
  {
    name: '20 uploads',
    size: limit.MAX_UPLOADS,
    beyond: 'too_many_uploads',
    prepare: (rig, length) => turnWith(rig, { files: Array.from({ length }, () => image(rig, (MB / 10) | 0)) }),
  },
  {
    name: 'A key of 256 characters',
    size: limit.MAX_KEY_LENGTH,
    beyond: 'invalid_request',
    prepare: (rig, size) => turnWith(rig, { key: 'k'.repeat(size) }),
  },
  { name: 'A socket line of 32 MB', size: limit.MAX_SOCKET_LINE_BYTES, beyond: 'line_too_long', prepare: socketLine },
  {
    name: 'A page of 1,000 turns',
    size: 1000,
    beyond: 'invalid_request',
    async prepare({ client, chat }, size) {
      await client.pause();
      for (let count = 0; count < Math.min(size, 1000); count++)
        await client.cancel((await client.ask({ prompt: 'Listed', conversation: chat.url })).key);
      return async () => ((await client.list({ limit: size })).turns.length === size ? 'done' : 'cut short');
    },
  },
];

async function attempt(work) {
  const startedAt = performance.now();
  const overtime = pause(TIME_CAP_MS, 'out of time', { ref: false });
  const outcome = await Promise.race([work().catch((error) => error.code ?? error.message), overtime]);
  return { outcome, spent: performance.now() - startedAt };
}

export async function limits() {
  const { NODE_OPTIONS = '' } = process.env;
  // Brokers and hosts inherit it.
  process.env.NODE_OPTIONS = `${NODE_OPTIONS} --max-old-space-size=${HEAP_CAP_MB}`;
  await withRig({}, async (rig) => {
    const { brokerPid } = await rig.client.status();
    for (const { name, size, beyond, prepare } of LIMITS) {
      const stage = { ...rig, chat: newConversation(rig.site) };
      await turnWith(stage, {})();
      const at = async (share) => attempt(await prepare(stage, Math.floor(size * share)));
      const [tenth, full, tenfold] = [await at(0.1), await at(1), await at(10)];
      const isLinear = tenth.outcome === 'done' && full.outcome === 'done' && full.spent <= tenth.spent * 12;
      const isQuick = tenfold.outcome === beyond && tenfold.spent <= (beyond === 'done' ? full.spent * 12 : REFUSAL_MS);
      const tell = ({ outcome, spent }) => (outcome === 'done' ? ms(spent) : `\`${outcome}\` in ${ms(spent)}`);
      const result = `a tenth ${tell(tenth)}; whole ${tell(full)}; tenfold ${tell(tenfold)}`;
      row(name, result, '12×; 1 s', isLinear && isQuick);
      if (size === limit.MAX_FILE_BYTES)
        row('A 100 MB upload', tell(full), '5 s', full.outcome === 'done' && full.spent <= 5000);
    }
    row(
      `The broker's peak memory in all of these, its heap capped at ${HEAP_CAP_MB} MB`,
      megabytes(peakBytes(brokerPid)),
    );
  }).finally(() => Object.assign(process.env, { NODE_OPTIONS }));
}
