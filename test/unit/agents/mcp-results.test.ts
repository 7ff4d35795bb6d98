import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextStep } from '../../../broker/frontends/mcp/next-step.js';
import { tokensOf } from '../../../broker/frontends/mcp/pages.js';
import { transcriptResult } from '../../../broker/frontends/mcp/transcript-result.js';
import { turnResult } from '../../../broker/frontends/mcp/turn-result.js';

const SEEDED = { seed: 14, numRuns: 15 };
const units = ['plain words ', '長い答え', '😀', '"\\\n', '\u0001', '0f3A', 'Привет\n'];
const longText = fc
  .array(fc.tuple(fc.constantFrom(...units), fc.integer({ min: 0, max: 2000 })), { maxLength: 3 })
  .map((runs) => runs.map(([unit, times]) => unit.repeat(times)).join(''));
const done = (answer) => ({ key: 'k', state: 'done', answer: { source: 'stream', ...answer } });

/** Every page, each checked against the cap by our estimate and by Codex's, of four bytes to a token. */
function allPages(resultFor, asText = false) {
  const pages = [];
  for (let page = 1; page <= (pages[0]?.pages ?? 1); page++) {
    const { structuredContent, content } = resultFor({ page, asText });
    expect(tokensOf(structuredContent) + tokensOf(JSON.parse(content[0].text))).toBeLessThan(10_000);
    expect(Buffer.byteLength(JSON.stringify({ structuredContent, content })) / 4).toBeLessThan(10_000);
    pages.push(asText ? JSON.parse(content[0].text) : structuredContent);
  }
  return pages;
}

test('the pages of any answer fit the cap and add up to it, and none passes for the whole', () => {
  const property = fc.property(longText, fc.nat(300), fc.boolean(), (markdown, count, asText) => {
    const sources = Array.from({ length: count }, (_, index) => ({ url: `https://example.com/${index}`, title: '題' }));
    const answers = allPages((paging) => turnResult(done({ markdown, sources }), paging), asText).map(
      ({ answer }) => answer,
    );
    expect(answers.map((answer) => answer.markdown).join('')).toBe(markdown);
    expect(answers.flatMap((answer) => answer.sources ?? [])).toEqual(sources);
    expect(answers.every((answer) => answer.markdown.isWellFormed())).toBe(true);
    expect(answers.every(({ lossy }) => !!lossy === answers.length > 1)).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test('the pages of any conversation fit the cap and add up to its messages', () => {
  const property = fc.property(fc.array(longText, { maxLength: 3 }), (texts) => {
    const messages = texts.map((markdown) => ({ role: 'user', markdown }));
    const pages = allPages((paging) => transcriptResult({ complete: true, messages }, paging));
    const pieces = pages.flatMap((page) => page.messages);
    const joined = pieces.map(({ markdown, continues }) => (continues ? markdown : `${markdown}|`)).join('');
    expect(joined).toBe(texts.map((text) => `${text}|`).join(''));
    expect(pages[0].complete).toBe(pages.length === 1);
  });
  fc.assert(property, SEEDED);
});

test('a long text stands in one form, and the other says how to get it', () => {
  const turn = { key: 'k', state: 'stopped', partial: 'word '.repeat(4000) };
  const { structuredContent, content } = turnResult(turn);
  expect(structuredContent.partial).toBe(turn.partial);
  expect(JSON.parse(content[0].text)).toMatchObject({ partial: '', next: expect.stringContaining('asText true') });
  expect(turnResult(turn, { asText: true }).structuredContent.partial).toBe('');
});

test.for([
  [{ state: 'generating', waitingFor: 'approval' }, 'only they may answer'],
  [{ state: 'generating', workingOn: 'research' }, 'can take an hour'],
  [{ state: 'queued', waitingFor: 'limit', retryAt: 'NOON', error: {} }, 'The next try is at NOON'],
  [{ state: 'unknown', resendable: true }, 'if they agree, call resend'],
  [{ state: 'failed', resentAs: 'again' }, 'Call wait with key "again"'],
  [{ state: 'stopped', stopUnconfirmed: true }, 'may still be writing'],
  [done({ toolIgnored: true }), 'did not use the tool'],
  [done({ modelMismatch: true, model: 'mini' }), 'written by mini'],
  [done({ artifacts: [{ problem: 'Expired.' }] }), 'call files with key "k"'],
  [{ ...done({}), renamed: { state: 'failed' } }, 'was not renamed'],
])('after %j an agent is told %j', ([turn, words]) => {
  expect(nextStep({ key: 'k', ...turn })).toContain(words);
});

test('a turn whose text has gone is an error, though it is done', () => {
  const { isError, structuredContent } = turnResult({
    key: 'k',
    state: 'done',
    pruned: true,
    error: { code: 'text_erased' },
  });
  expect([isError, structuredContent.error.code]).toEqual([true, 'text_erased']);
});
