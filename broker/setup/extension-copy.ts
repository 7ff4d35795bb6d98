import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import { inPackage } from '../package-root.js';
import { holds, putFile } from './files.js';

const BUILT = 'dist/extension';

function builtFiles(root: string): string[] {
  if (!existsSync(join(root, BUILT))) return [];
  return readdirSync(join(root, BUILT), { recursive: true, encoding: 'utf8' })
    .map((file) => join(BUILT, file))
    .filter((file) => statSync(join(root, file), { throwIfNoEntry: false })?.isFile());
}

/** The manifest comes last, so that it never names a file that is not there yet. */
const shippedFiles = (): string[] => [...builtFiles(inPackage()), 'manifest.json'];

/** The files that the copy lacks or has in another version. */
export function outdatedFiles(copy: string): string[] {
  return shippedFiles().filter((file) => !holds(join(copy, file), readFileSync(inPackage(file))));
}

/** File by file, since a browser may have the folder loaded. Says whether an earlier copy was changed. */
export function copyExtension(copy: string): { updated: boolean } {
  if (!existsSync(inPackage('dist/node/host.js'))) {
    throw new TabtetherError('internal_error', 'This copy of tabtether is not built.', { fix: 'Run `npm run build`.' });
  }
  const existed = existsSync(join(copy, 'manifest.json'));
  const outdated = outdatedFiles(copy);
  for (const file of outdated) putFile(join(copy, file), readFileSync(inPackage(file)));
  const shipped = shippedFiles();
  const retired = builtFiles(copy).filter((file) => !shipped.includes(file) && !file.endsWith('.tmp'));
  for (const file of retired) rmSync(join(copy, file), { force: true });
  return { updated: existed && outdated.length > 0 };
}

/** Chromium's id is the start of the key's hash, written with the letters a to p. */
export function extensionIds(): { chromium: string; firefox: string } {
  const manifest: { key: string; browser_specific_settings: { gecko: { id: string } } } = JSON.parse(
    readFileSync(inPackage('manifest.json'), 'utf8'),
  );
  const hash = createHash('sha256').update(manifest.key, 'base64').digest('hex').slice(0, 32);
  return {
    chromium: hash.replace(/./g, (digit) => 'abcdefghijklmnop'.charAt(Number.parseInt(digit, 16))),
    firefox: manifest.browser_specific_settings.gecko.id,
  };
}
