import { describeError, hasCode, isWrongCall, TabtetherError } from '../../../shared/errors.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import type { Result } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Channel } from '../channel.js';
import { buildRequest, type Request } from '../request.js';
import { type Caller, fitted, paramsOf } from '../submit.js';
import type { Job, KnownTurns } from './job.js';
import type { CheckedRow } from './plan.js';

/** For one call. They keep its line, and the broker's memory, small. */
const MAX_REQUESTS = 500;
const MAX_CHARACTERS = 1_000_000;
const MAX_UPLOADS = 20;

const CHANGED = {
  ...describeError('key_conflict', 'Its key was used for another request, so it was not sent.'),
  fix: '`tabtether wait KEY` gives that answer. Give the row another key, or change it back.',
};

/** The turn that stands for a key now, at the end of its resends. */
export async function newestTurn(
  channel: Channel,
  key: string,
  timeoutMs?: number,
  signal?: AbortSignal,
): Promise<Turn> {
  const turn = await channel.call('wait', { key, timeoutMs }, signal);
  return turn.resentAs === undefined ? turn : newestTurn(channel, turn.resentAs, timeoutMs, signal);
}

function adopt(job: Job, { key, state, replayed }: Turn): void {
  Object.assign(job.row, { key, state });
  job.isOurs = !replayed;
}

/** What an earlier run left unsent is queued again, and what ChatGPT refused if that is asked for. */
async function revive(channel: Channel, job: Job): Promise<void> {
  const { key, state, attemptId, resendable } = await newestTurn(channel, job.row.key, 0);
  try {
    const isRefused = state === 'failed' && resendable && job.checked?.options.resendRefused;
    if (state !== 'not_sent' && !isRefused) return;
    const turn = await (isRefused ? channel.call('resend', { key }) : channel.call('retry', { key, attemptId }));
    adopt(job, turn);
  } catch (error) {
    if (!hasCode(error, 'state_conflict', 'not_resendable')) throw error;
  }
}

async function record(channel: Channel, job: Job, { turn, error }: Result<'ask_many'>['results'][number]) {
  if (error?.code === 'key_conflict') Object.assign(job.row, { state: 'changed', error: CHANGED });
  else if (!turn) Object.assign(job.row, { state: 'rejected', error });
  else {
    adopt(job, turn);
    if (
      turn.replayed &&
      job.version.isNamed &&
      job.standing !== 'unfinished' &&
      job.standing !== 'done' &&
      turn.state !== 'not_sent'
    )
      job.row.reused = true;
    const hasEndedBadly = turn.state === 'not_sent' || turn.state === 'failed' || turn.resentAs !== undefined;
    if (hasEndedBadly) await revive(channel, job);
  }
}

async function requestOf({ checked, version, afterKey }: Job): Promise<Request> {
  const { options, request } = checked as CheckedRow;
  const built = request ?? (await buildRequest(options));
  return { ...built, params: { ...built.params, key: version.key, after: afterKey ?? options.after } };
}

/** A turn that the broker has under a key of the run's own is only followed. Any other request is put to it. */
export async function queueJobs(
  channel: Channel,
  caller: Caller,
  all: Job[],
  turns: KnownTurns,
  signal?: AbortSignal,
): Promise<void> {
  const jobs: Job[] = [];
  for (const job of all) {
    const { isNamed, key, olderAnswer } = job.version;
    const turn = turns.get(key);
    const isFollowed =
      !job.checked || job.checked.refusal || (turn ? turn.state !== 'not_sent' && !isNamed : olderAnswer);
    if (!isFollowed) jobs.push(job);
    else if (turn) adopt(job, { ...turn, replayed: true });
    if (isFollowed && job.checked && turn?.state === 'failed') await revive(channel, job);
  }
  let chunk: { job: Job; params: AskParams }[] = [];
  let [characters, uploads] = [0, 0];
  for (const job of jobs) {
    if (signal?.aborted) return;
    try {
      const request = await fitted(channel, await requestOf(job));
      chunk.push({ job, params: await paramsOf(channel, caller, request) });
      characters += request.params.prompt.length + (request.params.fitted?.given.prompt.length ?? 0);
      uploads += request.uploads.length;
    } catch (error) {
      // One of its files has gone since the check.
      if (!(error instanceof TabtetherError) || !isWrongCall(error.code)) throw error;
      await record(channel, job, { error: describeError(error.code, error.message) });
    }
    const isFull = chunk.length >= MAX_REQUESTS || characters >= MAX_CHARACTERS || uploads >= MAX_UPLOADS;
    if (!isFull && job !== jobs.at(-1)) continue;
    const { results } = await channel.call('ask_many', { requests: chunk.map(({ params }) => params) });
    for (const [at, queued] of chunk.entries()) await record(channel, queued.job, results[at] ?? {});
    [chunk, characters, uploads] = [[], 0, 0];
  }
}

/** A manual turn is left alone, since a person may have pasted and sent it already. */
export async function withdrawJobs(channel: Channel, jobs: Job[]): Promise<void> {
  const ours = jobs.filter(({ isOurs, checked }) => isOurs && !checked?.options.manual);
  if (ours.length === 0) return;
  const { turns } = await channel.call('cancel_many', { keys: ours.map(({ row }) => row.key), interrupted: true });
  const withdrawn = new Set(turns.filter(({ state }) => state === 'not_sent').map(({ key }) => key));
  for (const { row } of ours) if (withdrawn.has(row.key)) row.state = 'not_sent';
}
