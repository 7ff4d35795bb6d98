import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { withLoss } from '../../../shared/loss.js';
import type { Answer, Artifact } from '../../../shared/wire/answer.js';
import { fileNameOf, numbered } from '../../file-names.js';
import type { TurnRecord } from './records.js';
import { writeDurably } from './write-durably.js';

/** The subfolder of the home's `files/` that holds a folder for each turn. */
export const MADE_FOLDER = 'made';
/** No kept file's name starts with a dot. A turn's files come one at a time, so one draft is enough. */
const DRAFT = '.draft';

/** As the journal holds it. It has the name in the turn's folder and no `path`, so that a home can be moved. */
type Stored = Artifact & { keptAs?: string };

const MOVED = 'Its copy in the home was moved or changed.';
const NOT_YET = 'It has not arrived yet.';

/** The target port's supervisors read only text, so their turns fetch nothing. */
export const wantsFiles = ({ request }: TurnRecord): boolean => request.fetchFiles ?? request.origin === 'ask';

/** The time is part of the name because a new journal counts `seq` from 1 again. */
const folderNameOf = ({ seq, createdAt }: TurnRecord): string => `${seq}-${createdAt.toString(36)}`;

async function writeDraft(folder: string, bytes: AsyncIterable<Buffer>): Promise<Pick<Artifact, 'size' | 'sha256'>> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { size, digest } = await writeDurably(join(folder, DRAFT), bytes);
  return { size, sha256: digest };
}

/** The images and files that ChatGPT made, under their own names, in a folder for each turn. */
export class MadeFiles {
  private readonly dir: string;

  constructor(private readonly filesDir: string) {
    this.dir = join(filesDir, MADE_FOLDER);
  }

  /** `described` gives the name and type, which the page tells only after the last byte. It overwrites nothing. */
  async store(turn: TurnRecord, bytes: AsyncIterable<Buffer>, described: Promise<Artifact>): Promise<Stored> {
    const folder = join(this.dir, folderNameOf(turn));
    try {
      const [written, artifact] = await Promise.all([writeDraft(folder, bytes), described]);
      const name = fileNameOf(artifact);
      let keptAs = name;
      for (let copy = 2; existsSync(join(folder, keptAs)); copy++) keptAs = numbered(name, copy);
      await rename(join(folder, DRAFT), join(folder, keptAs));
      return { ...artifact, ...written, keptAs };
    } catch (error) {
      await rm(join(folder, DRAFT), { force: true }).catch(() => undefined);
      if (error instanceof TabtetherError) throw error;
      throw new TabtetherError('journal_write_failed', `The file cannot be stored: ${(error as Error).message}.`);
    }
  }

  /** A stored artifact as callers see it: with its `path`, or else without the fields that promise its bytes. */
  locate(turn: TurnRecord, { keptAs, path: _, ...artifact }: Stored): Artifact {
    const { size, sha256 = '', ...unkept } = artifact;
    // The list of artifacts comes from the page, which must not be able to name a file on this disk.
    if (!/^[\da-f]{64}$/.test(sha256)) return unkept;
    // Homes from before the `made` folder hold the bytes under their digest.
    const path = keptAs ? join(this.dir, folderNameOf(turn), keptAs) : join(this.filesDir, sha256);
    const isThere = statSync(path, { throwIfNoEntry: false })?.size === size;
    return isThere ? { ...artifact, path, problem: undefined } : { problem: MOVED, ...unkept };
  }

  /** A stored answer as callers see it. It is lossy while a file that should be kept with it is not. */
  present(turn: TurnRecord, answer: Answer | undefined): Answer | undefined {
    if (!answer?.artifacts) return answer;
    const artifacts = answer.artifacts.map((artifact) => this.locate(turn, artifact));
    const losses = artifacts
      .filter(({ path, problem }) => !path && (problem || wantsFiles(turn)))
      .map(({ kind, name, problem = NOT_YET }) => `The ${name ? `${kind} ${name}` : kind} was not fetched: ${problem}`);
    return losses.length > 0 ? withLoss({ ...answer, artifacts }, losses.join(' ')) : { ...answer, artifacts };
  }

  async remove(turn: TurnRecord): Promise<void> {
    await rm(join(this.dir, folderNameOf(turn)), { recursive: true, force: true });
  }

  /** Finishes removals that a crash has cut short. A folder whose turn the journal does not know is left alone. */
  async sweep(turnAt: (seq: number) => TurnRecord | undefined): Promise<void> {
    for (const name of existsSync(this.dir) ? await readdir(this.dir) : []) {
      const turn = turnAt(Number.parseInt(name, 10) || 0);
      if (turn?.pruned) await this.remove(turn);
    }
  }
}
