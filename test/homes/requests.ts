import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const NOTES = 'Sales rose by a third.\n';
export const CHART = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
export const FIRST_ANSWER = 'Tokyo is **東京**.\n\n- one\n- two';

/** What every kept home was asked, by key, in order. It writes the files that the requests name into `cwd`. */
export function requestsIn(cwd) {
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'notes.txt'), NOTES);
  writeFileSync(join(cwd, 'chart.png'), CHART);
  const requests = {
    done: { prompt: 'How is Tokyo written?' },
    failed: { prompt: 'Break off' },
    capped: { prompt: 'Meet the cap', model: '6.2' },
    limited: { prompt: 'Meet the rate limit', model: '6' },
    cancelled: { prompt: 'Never mind' },
    queued: { prompt: 'Wait for the limit' },
    upload: { prompt: 'Read these', files: ['notes.txt', 'chart.png'], cwd },
    'follow-up': { prompt: 'And Kyoto?', after: 'done' },
  };
  return Object.fromEntries(Object.entries(requests).map(([key, request]) => [key, { key, ...request }]));
}
