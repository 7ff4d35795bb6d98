// Turns that give more than text: a file, an image that comes after the stream's end, or a research report.
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { makeImage } from '../../simulator/index.js';
import { randomFor } from './random.js';

const MAX_SAVE_TRIES = 5;
const SAVE_PAUSE_MS = 500;

/**
 * Only a load brings a report, or an image that ended before its page's socket was open.
 * The default pauses before such a load take half or all of the time that a caller here waits.
 */
export const BACKGROUND_TIMING = { researchMs: 1000, silenceMs: 10_000 };

/** `start` begins the site's reply, and gives the step that ends it. `bytesOf` is what the caller must get. */
const OUTPUTS = [
  {
    name: 'file',
    bytesOf: (prompt) => Buffer.from(`${prompt}\n`.repeat(40_000)),
    start(turn, prompt) {
      turn.write(`For ${prompt}: `);
      return () => turn.attach('data.txt', this.bytesOf(prompt)).finish();
    },
  },
  {
    name: 'image',
    tool: 'image',
    bytesOf: (prompt) => makeImage(prompt, 32),
    start(turn, prompt) {
      const drawing = turn.finishBeforeImages();
      return () => drawing.finish(this.bytesOf(prompt));
    },
  },
  {
    name: 'report',
    tool: 'research',
    start(turn, prompt) {
      const research = turn.deepResearch().progress(1);
      return () => research.finish(`# Report on ${prompt}`);
    },
  },
];

export const OUTPUT_NAMES = OUTPUTS.map(({ name }) => name);

export function outputFor({ seed, hasOutputs }, prompt) {
  const random = randomFor(seed, `output of ${prompt}`);
  return hasOutputs && random.percent(50) ? random.pick(OUTPUTS) : undefined;
}

export const contentsOf = ({ artifacts = [] }) =>
  artifacts.map(({ path, problem }) => (path ? readFileSync(path) : problem));

/** Gives each artifact's bytes or its problem. A kill can spoil the fetch that goes with the answer, so the caller asks again. */
export async function collectArtifacts(client, { key, answer }) {
  let saved = contentsOf(answer);
  let tries = 1;
  for (; !(saved.length > 0 && saved.every(Buffer.isBuffer)) && tries < MAX_SAVE_TRIES; tries++) {
    await pause(SAVE_PAUSE_MS);
    saved = await client.files(key, { fetch: true }).then(contentsOf, ({ message }) => [message]);
  }
  return { saved, tries };
}
