import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path inside the installed package, the same from source and from any bundle. */
export function inPackage(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('tabtether/package.json')), ...parts);
}
