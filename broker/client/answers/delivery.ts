import { hasCode, TabtetherError } from '../../../shared/errors.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Channel } from '../channel.js';
import type { Extract } from './extract.js';

/** What the caller's process does with an answer. */
export interface Delivery {
  /** A folder to which the answer's images and files are copied. */
  save?: string;
  /** The part of the answer to give as `extracted`. If it has none, the wait throws `extract_failed`. */
  extract?: Extract;
}

export interface DeliveredTurn extends Turn {
  extracted?: string;
}

export function checkDelivery({ save, extract }: Delivery): void {
  if (save !== undefined && (typeof save !== 'string' || save === '' || save.includes('\0'))) {
    throw new TabtetherError('invalid_request', 'In the request, save must be the path of a folder.');
  }
  if (extract !== undefined && !/^(json|code(:\S+)?)$/.test(extract)) {
    throw new TabtetherError(
      'invalid_request',
      'In the request, extract must be one of json, code, code:LANGUAGE, code:last, code:all.',
    );
  }
}

/** The bytes of a file that the broker keeps with a turn. */
export async function* readArtifact(channel: Channel, key: string, artifact: Artifact): AsyncGenerator<Buffer> {
  const { sha256 = '', size = 0 } = artifact;
  for (let offset = 0; offset < size; ) {
    const piece = Buffer.from((await channel.call('file_read', { key, sha256, offset })).base64, 'base64');
    if (piece.length === 0)
      throw new TabtetherError('file_missing', "The broker's copy of the file has been cut short.");
    offset += piece.length;
    yield piece;
  }
}

export async function copyOut(channel: Channel, key: string, artifacts: Artifact[], dir: string): Promise<Artifact[]> {
  return (await import('./save.js')).saveArtifacts(artifacts, dir, (artifact) => readArtifact(channel, key, artifact));
}

/** The turn once its images and files are in `dir`. One that cannot be fetched makes the answer lossy, and no error. */
async function withSavedFiles(channel: Channel, given: Turn, dir?: string, signal?: AbortSignal): Promise<Turn> {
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
  const saved = await copyOut(channel, turn.key, answer.artifacts ?? [], dir);
  if (saved.length === 0) return turn;
  const artifacts = saved.map((artifact) => (artifact.path ? artifact : { problem, ...artifact }));
  const missing = artifacts.find(({ path }) => !path);
  const lossy = answer.lossy ?? (missing && `${missing.name ?? missing.ref} was not saved. ${missing.problem}`);
  return { ...turn, answer: { ...answer, artifacts, ...(lossy && { lossy }) } };
}

export async function deliver(
  channel: Channel,
  given: Turn,
  { save, extract }: Delivery,
  signal?: AbortSignal,
): Promise<DeliveredTurn> {
  const turn = await withSavedFiles(channel, given, save, signal);
  if (extract === undefined || !turn.answer) return turn;
  const { extractPart } = await import('./extract.js');
  try {
    return { ...turn, extracted: extractPart(turn.answer.markdown, extract) };
  } catch (error) {
    // The reply may be a question back, which the caller must get to see.
    if (turn.answer.toolIgnored && hasCode(error, 'extract_failed')) return turn;
    throw error;
  }
}
