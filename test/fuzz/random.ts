import fc from 'fast-check';

const SIGNS = [
  '\ue200',
  '\ue201',
  '\ue202',
  '【1†',
  '】',
  '`',
  '```\n',
  '~~~',
  ':::writing{',
  ':::\n',
  '\n',
  ' ',
  '<',
  '>',
  '/>',
  '"',
  '\\',
  '<Cite ',
  '<CodeBlock>',
  '<escape>',
  '<WritingBlock ',
  '<a ',
  '{#if ',
  '[',
  '](',
  ')',
  '(sandbox:/',
  '[a](app://',
  '\ud83d',
  '\0',
  'a',
  '-',
  'a="',
];
const ODD = [null, true, 0, -1, 1e308, '', '__proto__', 'constructor', [], {}, [null], { toString: 1, valueOf: 1 }];

/** All the choices of one case, from its seed. */
export function randomOf(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1 });
  let [state] = numbers;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (choices) => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index));
  /** Now and then a long run of a few signs, which is what makes a pattern slow. */
  const text = () =>
    below(40)
      ? some(12, () => pick(SIGNS)).join('')
      : pick(SIGNS) +
        some(3, () => pick(SIGNS))
          .join('')
          .repeat(20_000);

  /** The value with about one part in `rarity` replaced or left out. */
  function mangle(value, rarity = 40) {
    if (below(rarity) === 0) return below(3) ? structuredClone(pick(ODD)) : text();
    if (typeof value !== 'object' || value === null) return value;
    const kept = Object.entries(value).filter(() => below(rarity * 2) > 0);
    const parts = kept.map(([key, part]) => [key, mangle(part, rarity)]);
    return Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
  }

  /** A string or buffer in pieces. */
  function cut(whole) {
    const ends = [...some(8, () => below(whole.length)), whole.length].sort((one, other) => one - other);
    return ends.map((end, index) => whole.slice(ends[index - 1] ?? 0, end));
  }
  return { below, pick, some, text, mangle, cut, bytes: (most) => Buffer.from(some(most, () => below(256))) };
}
