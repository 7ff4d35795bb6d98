import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inPackage } from '../../package-root.js';
import { holds, putFile } from '../../platform/files.js';
import type { KnownAgent } from './known-agents.js';

/** Holds the digest of the copy as it was written, so that one which the person has edited is left alone. */
const STAMP = '.written';

const hashOf = (file: string): string => createHash('sha256').update(readFileSync(file)).digest('hex');
const original = (): string => inPackage('skills/tabtether/SKILL.md');

export const skillFileOf = ({ skillsIn }: KnownAgent): string => join(skillsIn, 'skills/tabtether/SKILL.md');

export function stateOfSkill(file: string): 'missing' | 'current' | 'outdated' | 'edited' {
  if (!existsSync(file)) return 'missing';
  if (hashOf(file) === hashOf(original())) return 'current';
  return holds(join(dirname(file), STAMP), hashOf(file)) ? 'outdated' : 'edited';
}

export function copySkill(file: string): void {
  putFile(file, readFileSync(original()));
  putFile(join(dirname(file), STAMP), hashOf(file));
}

export function removeSkill(file: string): void {
  const folder = dirname(file);
  for (const path of [file, join(folder, STAMP)]) rmSync(path, { force: true });
  if (readdirSync(folder).length === 0) rmSync(folder, { recursive: true });
}
