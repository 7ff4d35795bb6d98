import { createHash } from 'node:crypto';

/** Numbers that depend only on the seed and the name, so that no timing changes what a turn or a kill draws. */
export function randomFor(seed, name) {
  let draws = 0;
  const next = () => createHash('sha256').update(`${seed} ${name} ${draws++}`).digest().readUInt32LE();
  const below = (bound) => next() % bound;
  return { below, pick: (list) => list[below(list.length)], percent: (chance) => below(100) < chance };
}
