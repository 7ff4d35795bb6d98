// `setup --new-journal`. One broker writes the next journal and exits, and the following one puts it in place before it
// opens any: Windows renames no open file, and a crash at any step leaves the rest to be done at the next start.

import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Home } from '../../../home.js';
import type { Database } from '../database.js';
import { walOf } from '../open.js';
import { writeMark } from './mark.js';

const nextJournalOf = (home: Home): string => join(home.dir, 'next-journal.db');

const oldFilesOf = ({ journal }: Home): string[] => [journal, walOf(journal)].filter((path) => existsSync(path));

function folderForOldFiles(home: Home): string {
  const writtenAt = statSync(nextJournalOf(home)).mtime.toISOString();
  return join(home.setAside, writtenAt.replaceAll(':', ''));
}

/** Gives the folder that the old journal's files will be moved to, if any are left. */
export function writeNextJournal(home: Home, db: Database): string | undefined {
  const draft = `${nextJournalOf(home)}.new`;
  rmSync(draft, { force: true });
  try {
    db.run('VACUUM INTO ?', draft);
    renameSync(draft, nextJournalOf(home));
  } finally {
    rmSync(draft, { force: true });
  }
  return oldFilesOf(home).length > 0 ? folderForOldFiles(home) : undefined;
}

export function installNextJournal(home: Home): void {
  if (!existsSync(nextJournalOf(home))) return;
  const folder = folderForOldFiles(home);
  for (const path of oldFilesOf(home)) {
    mkdirSync(folder, { recursive: true });
    renameSync(path, join(folder, basename(path)));
  }
  rmSync(`${home.journal}-shm`, { force: true });
  writeMark(home.mark, {}, { sync: true });
  renameSync(nextJournalOf(home), home.journal);
}
