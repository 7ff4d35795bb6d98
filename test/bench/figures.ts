import { setTimeout as pause } from 'node:timers/promises';

export const KB = 1024;
export const MB = 1024 * KB;

/** By nearest rank, so the result is always one of the samples. */
export const percentile = (samples, share) =>
  samples.toSorted((one, other) => one - other)[Math.ceil(samples.length * share) - 1];
export const median = (samples) => percentile(samples, 0.5);

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / MB).toFixed(1)} MB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
export const spread = (samples) => `median ${ms(median(samples))}, p99 ${ms(percentile(samples, 0.99))}`;

/** One line of the table. A figure that is given only for comparison has no target. */
export function row(measure, result, target = '', isMet = undefined) {
  console.log(`| ${measure} | ${result} | ${target} | ${isMet === undefined ? '' : isMet ? 'met' : 'missed'} |`);
}

export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The results of `count` runs, one after the other, after `warmUp` that are thrown away. */
export async function sample({ count, warmUp = 1, restMs = 0 }, work) {
  const results = [];
  for (let index = -warmUp; index < count; index++) {
    const result = await work(index + warmUp);
    if (index >= 0) results.push(result);
    if (restMs > 0) await pause(restMs);
  }
  return results;
}

const PARAGRAPH = `${'The quick brown fox jumps over the lazy dog, and then rests. '.repeat(4)}So it goes.\n\n`;

/** Paragraphs of exactly this length, which start with the label. */
export const prose = (label, length) =>
  `${`${label} ${PARAGRAPH.repeat(Math.ceil(length / PARAGRAPH.length))}`.slice(0, length - 2)}x.`;
