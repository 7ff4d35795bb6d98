import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Home } from '../home.js';

/** What set-up keeps in a home. */
export function setupPaths(home: Home): { extension: string; wrapper: string; record: string } {
  return {
    extension: join(home.dir, 'extension'),
    wrapper: join(home.dir, 'native-host'),
    record: join(home.dir, 'setup.json'),
  };
}

export function holds(path: string, content: string | Buffer): boolean {
  return existsSync(path) && readFileSync(path).equals(Buffer.from(content));
}

/** A browser may read the file at any moment, so it is replaced in one step, and only if it differs. */
export function putFile(path: string, content: string | Buffer, mode = 0o644): void {
  if (holds(path, content)) {
    chmodSync(path, mode);
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}

export function putJson(path: string, value: unknown): void {
  putFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Nothing for a missing or damaged file: set-up writes either anew. */
export function readJson(path: string): unknown {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
