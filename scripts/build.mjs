import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundledLicenses } from './bundled-licenses.mjs';
import { runTool } from './run.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// Bundled, these two load in a fraction of the time, and every command pays for them.
const bundledForSpeed = ['zod', 'commander'];
const forBrowser = {
  bundle: true,
  format: 'iife',
  target: 'es2023',
  minify: true,
  metafile: true,
  logLevel: 'warning',
};
const forNode = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
};
const inParts = {
  ...forNode,
  splitting: true,
  outdir: 'dist/node',
  external: Object.keys(dependencies).filter((name) => !bundledForSpeed.includes(name)),
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
};

rmSync('dist', { recursive: true, force: true });
const [, ...bundles] = await Promise.all([
  runTool('tsc', ['-p', 'scripts/tsconfig.types.json']),
  build({
    ...forBrowser,
    outdir: 'dist/extension',
    entryPoints: {
      background: 'extension/background/main.ts',
      content: 'extension/content/main.ts',
      witness: 'extension/witness/main.ts',
      'ui/popup': 'extension/ui/popup.tsx',
      'ui/dashboard': 'extension/ui/dashboard.tsx',
    },
  }),
  build({ ...forBrowser, outdir: 'dist/simulator', entryPoints: { page: 'simulator/page/main.ts' } }),
  build({
    ...inParts,
    entryPoints: {
      index: 'broker/index.ts',
      program: 'broker/frontends/cli/program.ts',
      daemon: 'broker/daemon/main.ts',
      host: 'broker/host/main.ts',
      simulator: 'simulator/index.ts',
    },
  }),
  build({
    ...inParts,
    minify: true,
    chunkNames: 'ask-part-[hash]',
    entryPoints: ['broker/frontends/cli/ask-program.ts'],
  }),
  // One file, since `status` pays for each module that it loads.
  build({
    ...forNode,
    outfile: 'dist/node/cli.js',
    minify: true,
    external: ['./program.js', './ask-program.js'],
    entryPoints: ['broker/frontends/cli/main.ts'],
  }),
]);
cpSync('extension/ui/static', 'dist/extension/ui', { recursive: true });
chmodSync('dist/node/cli.js', 0o755);
writeFileSync('dist/licenses.txt', bundledLicenses(bundles));
