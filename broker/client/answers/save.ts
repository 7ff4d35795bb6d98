import { createHash } from 'node:crypto';
import { constants, createReadStream, createWriteStream } from 'node:fs';
import { copyFile, link, lstat, mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { TabtetherError } from '../../../shared/errors.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import { fileNameOf, numbered } from '../../file-names.js';

type ReadArtifact = (artifact: Artifact) => AsyncIterable<Buffer>;

async function holds(path: string, { sha256, size }: Artifact): Promise<boolean> {
  const stats = await lstat(path);
  if (!stats.isFile() || (size !== undefined && stats.size !== size)) return false;
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest('hex') === sha256;
}

/** The file appears whole or not at all. False if the name is taken. */
async function create(source: AsyncIterable<Buffer>, folder: string, path: string): Promise<boolean> {
  const draft = join(folder, `.tabtether-${crypto.randomUUID()}.tmp`);
  try {
    await pipeline(source, createWriteStream(draft, { flags: 'wx' }));
    // Some file systems have no hard links.
    await link(draft, path).catch(() => copyFile(draft, path, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** Takes the first name that is free, or that already holds these bytes from an earlier save. */
async function place(artifact: Artifact, read: ReadArtifact, folder: string, taken: Set<string>): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = join(folder, numbered(fileNameOf(artifact), copy));
    if (taken.has(path)) continue;
    const isFree = !(await lstat(path).catch(() => undefined));
    if ((isFree && (await create(read(artifact), folder, path))) || (await holds(path, artifact))) return path;
  }
}

/** Copies the kept artifacts into a folder, and gives each its `path` there. It overwrites nothing. */
export async function saveArtifacts(artifacts: Artifact[], dir: string, read: ReadArtifact): Promise<Artifact[]> {
  const folder = resolve(dir);
  const taken = new Set<string>();
  const saved: Artifact[] = [];
  try {
    await mkdir(folder, { recursive: true });
    for (const artifact of artifacts) {
      const path = artifact.sha256 && (await place(artifact, read, folder, taken));
      if (path) taken.add(path);
      saved.push(path ? { ...artifact, path } : artifact);
    }
    return saved;
  } catch (error) {
    if (error instanceof TabtetherError) throw error;
    throw new TabtetherError('output_unwritable', `The files cannot be saved in ${dir}: ${(error as Error).message}.`, {
      fix: 'Choose another folder: `tabtether files KEY --save DIR`.',
    });
  }
}
