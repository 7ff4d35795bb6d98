import { TabtetherError } from '../../shared/errors.js';
import type { Artifact } from '../../shared/wire/answer.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';

export function checkSaveFolder(dir: unknown): void {
  if (dir === undefined || (typeof dir === 'string' && dir !== '' && !dir.includes('\0'))) return;
  throw new TabtetherError('invalid_request', 'In the request, save must be the path of a folder.');
}

export async function copyOut(channel: Channel, artifacts: Artifact[], dir: string): Promise<Artifact[]> {
  return (await import('./files/save.js')).saveArtifacts(channel.home, artifacts, dir);
}

/** The turn once its images and files are in `dir`. One that cannot be fetched makes the answer lossy, and no error. */
export async function withSavedFiles(channel: Channel, given: Turn, dir?: string, signal?: AbortSignal): Promise<Turn> {
  if (dir === undefined || !given.answer) return given;
  let turn = given;
  let problem = 'It was not fetched.';
  if (given.answer.artifacts?.some((artifact) => !artifact.sha256 && !artifact.problem)) {
    await channel.call('files', { key: given.key, fetch: true }, signal).catch((error: unknown) => {
      if (!(error instanceof TabtetherError) || error.code === 'client_closed') throw error;
      problem = error.message;
    });
    turn = { ...given, ...(await channel.call('wait', { key: given.key, timeoutMs: 0 }, signal)) };
  }
  const answer = turn.answer ?? given.answer;
  const saved = await copyOut(channel, answer.artifacts ?? [], dir);
  if (saved.length === 0) return turn;
  const artifacts = saved.map((artifact) => (artifact.path ? artifact : { problem, ...artifact }));
  const missing = artifacts.find(({ path }) => !path);
  const lossy = answer.lossy ?? (missing && `${missing.name ?? missing.ref} was not saved. ${missing.problem}`);
  return { ...turn, answer: { ...answer, artifacts, ...(lossy && { lossy }) } };
}
