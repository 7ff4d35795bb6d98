import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { bundledLicenses } from './bundled-licenses.mjs';
import { runTool } from './run.mjs';

/** Of everything that goes into the broker and the extension, so the same sources give the same hash. */
function hashSources() {
  const hash = createHash('sha256');
  const files = globSync(['{broker,extension,shared}/**', 'manifest.json', 'package*.json', 'scripts/build.mjs']);
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

const sourceHash = hashSources();
const define = { SOURCE_HASH: JSON.stringify(sourceHash) };
const { version, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// Bundled, these two load in a fraction of the time, and every command pays for them.
const bundledForSpeed = ['zod', 'commander'];
const external = Object.keys(dependencies).filter((name) => !bundledForSpeed.includes(name));
const forBrowser = {
  bundle: true,
  define,
  format: 'iife',
  target: 'es2023',
  minify: true,
  metafile: true,
  logLevel: 'warning',
};
const forNode = {
  bundle: true,
  define,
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
      draw: 'extension/draw/main.ts',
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
    // Its main file loads its parts in a way that a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    entryPoints: {
      index: 'broker/index.ts',
      cli: 'broker/frontends/cli/main.ts',
      daemon: 'broker/daemon/main.ts',
      host: 'broker/host/main.ts',
      simulator: 'simulator/index.ts',
    },
  }),
]);
cpSync('extension/ui/static', 'dist/extension/ui', { recursive: true });
writeFileSync('dist/extension/build.txt', `${version}+${sourceHash}`);
chmodSync('dist/node/cli.js', 0o755);
writeFileSync('dist/licenses.txt', bundledLicenses(bundles));
