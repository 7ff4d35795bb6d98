import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NEXT_STATES } from '../../../broker/daemon/turns/transitions.js';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

test("the manual's diagram has exactly the moves that the broker allows", () => {
  const drawn = [...read('docs/guarantee.md').matchAll(/^ +(\w+) --> (\w+)/gm)].map(([, from, to]) => `${from} ${to}`);
  const allowed = Object.entries(NEXT_STATES).flatMap(([from, next]) => next.map((to) => `${from} ${to}`));
  expect(drawn.sort()).toEqual(allowed.sort());
});

test('one file writes states', () => {
  const files = readdirSync(new URL('../../../broker/daemon', import.meta.url), { recursive: true });
  const writes = (file) => file.endsWith('.ts') && /turns\.(write|add)\(/.test(read(`broker/daemon/${file}`));
  expect(files.filter(writes).map((file) => file.replaceAll('\\', '/'))).toEqual(['turns/transitions.ts']);
});
