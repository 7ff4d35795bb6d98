import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundledLicenses } from './bundled-licenses.mjs';
import { runTool } from './run.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// Bundled, these two load in a fraction of the time, and every command pays for them.
const bundledForSpeed = ['zod', 'commander'];
const external = Object.keys(dependencies).filter((name) => !bundledForSpeed.includes(name));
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
    ...forNode,
    splitting: true,
    outdir: 'dist/node',
    external,
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    entryPoints: {
      index: 'broker/index.ts',
      program: 'broker/frontends/cli/program.ts',
      daemon: 'broker/daemon/main.ts',
      host: 'broker/host/main.ts',
      simulator: 'simulator/index.ts',
    },
  }),
  // One script with no `import`, which is what V8 can cache.
  build({
    ...forNode,
    format: 'cjs',
    outfile: 'dist/node/ask-program.cjs',
    minify: true,
    external,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "'use strict';" },
    entryPoints: ['broker/frontends/cli/ask-program.ts'],
  }),
  // One file, since `status` pays for each module that it loads.
  build({
    ...forNode,
    outfile: 'dist/node/cli.js',
    minify: true,
    external: ['./program.js'],
    entryPoints: ['broker/frontends/cli/main.ts'],
  }),
]);
cpSync('extension/ui/static', 'dist/extension/ui', { recursive: true });
chmodSync('dist/node/cli.js', 0o755);
writeFileSync('dist/licenses.txt', bundledLicenses(bundles));
