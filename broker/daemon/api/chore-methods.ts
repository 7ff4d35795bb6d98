import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { ErrorInfo } from '../../../shared/errors.js';
import { describeError, TabtetherError } from '../../../shared/errors.js';
import { FILE_CHUNK_BYTES } from '../../../shared/limits.js';
import type { ChatState } from '../../../shared/wire/chat.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { Outcome } from '../chores/chores.js';
import type { Chore } from '../journal/records.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import { nameOfChore } from '../turns/chores.js';
import { standInFor } from '../turns/resends.js';
import { errorOf } from '../turns/wait.js';
import { withCurrent } from './carry-on.js';
import { conversationNamed } from './conversation-name.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'signals' | 'registry' | 'targets' | 'artifacts' | 'chores'>;

const CHANGE_WAIT_MS = 90_000;
const FILES_WAIT_MS = 10 * 60_000;

/** The chore is journaled, so it goes on when its caller has stopped waiting. */
async function awaitChore({ chores, signals }: Uses, chore: Chore, timeoutMs: number): Promise<Outcome> {
  let cancel = (): void => {};
  const error = describeError('command_timeout', 'The browser has not finished yet. The broker keeps trying.');
  const tooLate = new Promise<Outcome>((resolve) => {
    cancel = signals.after(timeoutMs, () => resolve({ error }));
  });
  return Promise.race([chores.add(chore), tooLate]).finally(cancel);
}

export async function changeChat(
  uses: Uses,
  kind: 'rename' | 'archive',
  params: Params<'archive'> & { title?: string },
): Promise<ChatState> {
  const identity = conversationNamed(uses.journal, await withCurrent(uses, params.conversation, params.account));
  const account = await uses.targets.accountFor(identity, params.account);
  const title = params.title?.trim();
  if (title === '') throw new TabtetherError('invalid_request', 'The title is empty.');
  // What keeps the page from opening is the caller's to hear now, with nothing left to happen later.
  await uses.targets.useAny(account, identity, { need: 'read', create: true, ownedOnly: true }, async () => {});
  const { chat, error } = await awaitChore(
    uses,
    { id: randomUUID(), kind, owner: { account }, identity, title },
    CHANGE_WAIT_MS,
  );
  return chat ?? Promise.reject(TabtetherError.from(error as ErrorInfo));
}

export async function listFiles(
  uses: Uses & Pick<Services, 'accounts' | 'readers'>,
  { key, fetch }: Params<'files'>,
): Promise<Result<'files'>> {
  const { turns, chores } = uses.journal;
  const turn = standInFor(turns, turns.get(key));
  if (turn.state !== 'done')
    throw new TabtetherError('state_conflict', `The turn is ${turn.state}, so it has no files.`);
  if (turn.pruned) throw new TabtetherError('text_erased', 'Its answer and files were erased.');
  if (fetch && uses.artifacts.of(turn.key).some(({ path }) => !path)) {
    await uses.registry.awaitReturns(RETURN_GRACE_MS, uses.accounts.nameOf(turn.owner));
    const { wait } = uses.readers.readerFor(turn, false);
    if (wait) throw TabtetherError.from(errorOf(wait));
    const chore: Chore = { id: randomUUID(), kind: 'files', key: turn.key };
    const { error } = await awaitChore(uses, chores.get(nameOfChore(chore)) ?? chore, FILES_WAIT_MS);
    if (error?.code === 'command_timeout') throw TabtetherError.from(error);
  }
  return { artifacts: uses.artifacts.of(turn.key) };
}

export async function readFile(
  { artifacts, journal: { turns } }: Uses,
  { key, sha256, offset }: Params<'file_read'>,
): Promise<Result<'file_read'>> {
  const path = artifacts.of(standInFor(turns, turns.get(key)).key).find((artifact) => artifact.sha256 === sha256)?.path;
  if (!path) throw new TabtetherError('file_missing', 'The turn has no stored file with this digest.');
  const chunk = await buffer(createReadStream(path, { start: offset, end: offset + FILE_CHUNK_BYTES - 1 }));
  return { base64: chunk.toString('base64') };
}
