import { toErrorInfo } from '../../../shared/errors.js';
import type { Check } from '../../../shared/wire/page-reports.js';
import { isUnderWay, type Turn, type WaitingFor } from '../../../shared/wire/turn.js';
import type { Client } from '../../client/client.js';
import { broken, ok, REPORT, skipped } from './checks.js';

const POLL_MS = 250;
/** The answer has some Markdown, so that the comparison of the witnesses says something. */
const PROMPT =
  'This is a connection test. Reply with only a heading "Check" and a bulleted list of two items: ' +
  'the word one in bold, and the word two as inline code.';
/** Waits that no patience ends. */
const NEEDS_PERSON: Partial<Record<WaitingFor, string>> = {
  login: 'Sign in to ChatGPT in the browser.',
  resume: 'Run `tabtether resume`.',
};

export interface RoundTrip {
  account?: string;
  timeoutMs: number;
  signal: AbortSignal;
  onProgress(state: string): void;
}

async function follow(client: Client, queued: Turn, { timeoutMs, signal, onProgress }: RoundTrip): Promise<Turn> {
  let turn = queued;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline && !signal.aborted; ) {
    turn = await client.wait(turn.key, { timeoutMs: POLL_MS });
    if (!isUnderWay(turn.state) || (turn.waitingFor && NEEDS_PERSON[turn.waitingFor])) break;
    onProgress(turn.waitingFor ? `waiting for ${turn.waitingFor}` : turn.state);
  }
  return turn;
}

/** Up to the first step that the turn did not reach, which gets the cause. */
export function stepsOf(turn: Turn): Check[] {
  const { state, waitingFor, error, answer } = turn;
  const after = (time?: string): string =>
    time ? ` after ${((Date.parse(time) - Date.parse(turn.createdAt)) / 1000).toFixed(1)} s` : '';
  const steps = [
    ['press', turn.mutation === 'attempted' && `Send was pressed once, in a temporary chat${after(turn.sentAt)}.`],
    ['delivery', (turn.confirmedAt || state === 'done') && `ChatGPT took the prompt${after(turn.confirmedAt)}.`],
    [
      'answer',
      state === 'done' &&
        answer &&
        `${answer.markdown.length} characters from ${answer.model ?? 'an unnamed model'}${after(turn.endedAt)}, read from the ${answer.source}.`,
    ],
  ] as const;
  const cause = [
    `The turn is ${state}${waitingFor ? `, waiting for ${waitingFor}` : ''}.`,
    error && `${error.message} (${error.code})`,
  ];
  const fix = error?.fix ?? (waitingFor && NEEDS_PERSON[waitingFor]) ?? `Try a longer --timeout. ${REPORT}`;
  const missed = steps.findIndex(([, detail]) => !detail);
  return steps.map(([name, detail], at) => {
    if (at === missed) return broken(name, cause.filter(Boolean).join(' '), fix);
    if (!detail) return skipped(name, 'Not reached.');
    return name === 'answer' && answer?.lossy
      ? broken(name, `${detail} It may lack something: ${answer.lossy}`, REPORT)
      : ok(name, detail);
  });
}

/** Sends one prompt in a temporary chat, and reports each step. */
export async function roundTrip(client: Client, options: RoundTrip): Promise<Check[]> {
  const { account, timeoutMs } = options;
  const key = `doctor-${crypto.randomUUID().slice(0, 8)}`;
  // With `sendByMs`, a doctor that is killed leaves nothing to be sent long after.
  const queued = await client.ask({ key, prompt: PROMPT, temporary: true, account, sendByMs: Math.max(timeoutMs, 1) });
  const turn = await follow(client, queued, options);
  const checks = [ok('journal', `The prompt is journaled under the key ${key}.`), ...stepsOf(turn)];
  if (isUnderWay(turn.state)) await client.stop(key);
  if (turn.state !== 'done') return [...checks, skipped('witnesses', 'There is no answer to compare.')];
  const compared = await client.diagnose({ key, account }).catch((error: unknown) => {
    const { message, fix } = toErrorInfo(error);
    return { checks: [broken('witnesses', message, fix)] };
  });
  return [...checks, ...compared.checks];
}
