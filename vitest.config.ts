import { defineConfig } from 'vitest/config';

/** These start processes, or replace globals and modules, so each file needs a worker of its own. */
const ISOLATED = [
  'agents/acp-session',
  'broker/{connection,journal,socket}',
  'cli/{anywhere,grammar,terminal,without-browser}',
  'conversation/{pace,read}',
  'files-windows',
  'platform/{home,self-reload,tabs,unix}',
  'setup',
  'stream/witness',
].map((name) => `test/unit/${name}.test.ts`);

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          exclude: ISOLATED,
          isolate: false,
          testTimeout: 60_000,
        },
      },
      { test: { name: 'isolated', include: ISOLATED, testTimeout: 60_000 } },
      {
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          // Each file starts its own browser and broker, so the files may share their loaded modules.
          isolate: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000, interval: 60 } },
        },
      },
    ],
  },
});
