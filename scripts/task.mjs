// The npm scripts that work on a fresh clone: each does its own set-up first.
import { ensureChromium, ensurePackages } from './prerequisites.mjs';
import { main, run, runTool, ScriptError, toStderr } from './run.mjs';

const [name, ...args] = process.argv.slice(2);
const node = (...words) => run(process.execPath, words);
const tool = (command, ...words) => runTool(command, words);

const withBrowser = (work) => async () => {
  await ensureChromium();
  await work();
};

async function checkAndTest(...words) {
  // No test reaches another host, and each of their hundreds of Node processes would read these certificates.
  delete process.env.NODE_EXTRA_CA_CERTS;
  await Promise.all([tool('biome', 'check', '.'), node('scripts/typecheck.mjs')]);
  await tool('vitest', 'run', ...words);
}

const tasks = {
  build: () => {},
  package: () => node('scripts/package.mjs'),
  start: withBrowser(() => node('dist/node/cli.js', 'demo', ...args)),
  chaos: withBrowser(() => tool('tsx', 'test/chaos/main.ts', ...args)),
  drill: withBrowser(() => tool('tsx', 'test/drill/main.ts', ...args)),
  simulate: () => tool('tsx', 'test/unit/simulation/main.ts', ...args),
  bench: withBrowser(() => tool('tsx', 'test/bench/main.ts', ...args)),
  'check-install': withBrowser(() => node('scripts/check-install.mjs')),
  test: withBrowser(() => checkAndTest(...args)),
  'test:full': withBrowser(() => {
    process.env.TABTETHER_FULL = '1';
    return checkAndTest(...args);
  }),
  'test:quick': () => checkAndTest('--project=unit', ...args),
};

/** Their browsers are ended by process group, which Windows lacks. */
const NEEDS_UNIX = ['start', 'test', 'test:full', 'test:quick', 'chaos', 'drill', 'bench', 'check-install'];

await main(async () => {
  if (process.platform === 'win32' && NEEDS_UNIX.includes(name)) {
    throw new ScriptError(
      'The demo and the tests run in WSL. On Windows itself, run `npm run build`, then `node dist/node/cli.js setup`.',
    );
  }
  await ensurePackages();
  await run(process.execPath, ['scripts/build.mjs'], toStderr);
  await tasks[name]();
});
