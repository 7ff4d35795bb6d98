// A seeded fuzzer: no exception, no slow case and no growth of memory. Case N of a run has the seed `--seed` plus N.
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { components } from './components.js';
import { frames } from './frames.js';
import { randomOf } from './random.js';
import { socket } from './socket.js';
import { decoder, loads } from './witness.js';

const TARGETS = { decoder, loads, components, frames, socket };
/** Processor time, so that a busy machine fails nothing. */
const SLOW_MS = 2000;
const HANG_MS = 60_000;
const MAX_GROWTH_MB = 64;

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { target: option('decoder'), seed: option('1'), seconds: option('20') } });
const [firstSeed, seconds] = [Number(values.seed), Number(values.seconds)];
if (!Object.hasOwn(TARGETS, values.target) || !Number.isInteger(firstSeed) || !(seconds >= 0)) {
  console.error(`Usage: main.ts --target ${Object.keys(TARGETS).join('|')} --seed N --seconds N`);
  process.exit(2);
}

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
function ownMemory() {
  // The contexts in which cases ran take several collections to go.
  for (let round = 0; round < 5; round++) collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const { run, memory = ownMemory, close } = await TARGETS[values.target]();
const startedAt = Date.now();
let seed = firstSeed;
let warmMemory;
let slowestMs = 0;
try {
  do {
    const before = process.cpuUsage();
    // Only a script's deadline can end a loop that never yields.
    await runInNewContext('run()', { run: () => run(randomOf(seed)) }, { timeout: HANG_MS });
    const ms = process.cpuUsage(before).user / 1000;
    if (ms > SLOW_MS) throw new Error(`The case took ${Math.round(ms)} ms.`);
    slowestMs = Math.max(slowestMs, ms);
    if (Date.now() - startedAt > seconds * 250) warmMemory ??= memory();
    seed++;
  } while (Date.now() - startedAt < seconds * 1000);
  const growthMb = Math.round((memory() - (warmMemory ?? memory())) / 2 ** 20);
  console.log(
    `${values.target}: ${seed - firstSeed} cases, the slowest ${Math.round(slowestMs)} ms; memory grew ${growthMb} MB`,
  );
  process.exitCode = growthMb > MAX_GROWTH_MB ? 1 : 0;
} catch (error) {
  console.error(error, `\nRepeat it with --target ${values.target} --seed ${seed} --seconds 0`);
  process.exitCode = 1;
} finally {
  await close?.();
}
