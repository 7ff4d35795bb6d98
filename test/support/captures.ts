import { describe, test } from 'vitest';

/** The folder of real recordings, which are not part of this repository. Empty when there is none. */
export const capturesDir = process.env.TABTETHER_CAPTURES ?? '';

/** A suite that needs the recordings. Without them its body never runs, and one skipped test says why. */
export function describeCaptures(name: string, suite: () => void): void {
  if (capturesDir) {
    describe(name, suite);
    return;
  }
  console.warn(`Skipped "${name}": TABTETHER_CAPTURES does not name a folder of recordings.`);
  test.skip(`${name} (needs TABTETHER_CAPTURES)`, suite);
}
