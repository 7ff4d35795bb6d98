// The product must not depend on markup that only the simulator has.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturesDir, describeCaptures } from '../support/captures.js';

const textIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, path, name }) => readFileSync(join(parentPath ?? path, name), 'utf8'))
    .join('\n');

/** Its data attributes, and the values of its test ids. */
const namesIn = (code) => new Set(code.match(/\bdata-[a-z][a-z-]*[a-z]|(?<=data-testid(?:[$^*]?="|': '))[\w-]+/g));

describeCaptures("the site's markup", () => {
  test('every attribute that the product reads is in a recording or a report', () => {
    const sources = ['.', '../facts', '../inputs'].map((dir) => textIn(join(capturesDir, dir))).join('\n');
    expect([...namesIn(textIn('extension/content'))].filter((name) => !sources.includes(name))).toEqual([]);
  });
});
