// The target port's prepare and dispatch: the same send as `ask`, made now or not at all.

import { randomUUID } from 'node:crypto';
import { type ErrorInfo, hasCode, TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import { targetIdOf } from '../../../../shared/identity.js';
import { normalizePrompt } from '../../../../shared/prompt.js';
import type { Params } from '../../../../shared/wire/methods.js';
import { type DispatchResult, type PrepareResult, reasonFor } from '../../../../shared/wire/target-port.js';
import { writeOnceThereIsRoom } from '../../journal/full-disk.js';
import type { TargetRecord, TurnRecord } from '../../journal/records.js';
import { disconnected } from '../../providers/provider.js';
import { TOPICS } from '../../signals.js';
import type { Binding } from '../../targets/binding.js';
import { currentIdentity } from '../../targets/directory.js';
import {
  DEFAULT_CLIENT,
  digestOf,
  findOrAddTombstone,
  journalOnce,
  keyConflict,
  PLAIN_REQUEST,
} from '../../turns/keys.js';
import { isPressed } from '../../turns/phases.js';
import { endUnsent } from '../../turns/transitions.js';
import { errorOf } from '../../turns/wait.js';
import type { Services } from '../services.js';
import { Admission, PACING_WAIT_MS } from './admission.js';
import { inSendingPage, type Send } from './page.js';

type Uses = Pick<
  Services,
  'journal' | 'settings' | 'signals' | 'log' | 'registry' | 'accounts' | 'targets' | 'sends' | 'pacing' | 'slots'
>;

const CONFIRMATION_WAIT_MS = 5000;
/** Beyond the time for loading the page. */
const DISPATCH_MS = 25_000;
/** A worker that has just been restarted is not yet "disconnected". */
const RECONNECT_WAIT_MS = 1000;
/** No model's composer takes more, and typing it would hang the tab. */
const MAX_PORT_CHARACTERS = 1_100_000;
const FORGE_INSTRUCTION = /^\uFEFF?<<<FORGE_(RETIRED_DRAFT|DRAFT_REPLACE)_V1:[^\n]*>>>[ \t]*(\r?\n|$)/;

function textOf(prompt: string): string {
  let text = prompt;
  while (FORGE_INSTRUCTION.test(text)) text = text.replace(FORGE_INSTRUCTION, '');
  if (text.length <= MAX_PORT_CHARACTERS) return normalizePrompt(text);
  throw new TabtetherError('prompt_too_large', 'The prompt is too long to type. `ask` sends it as an attachment.');
}

/** The account of a target, after a moment's wait for a browser that has just left. */
async function accountFor({ targets, accounts, registry }: Uses, targetId: string): Promise<string | undefined> {
  const now = () => accounts.nameOf(targets.directory.get(targetId).owner) ?? accounts.soleConnected()?.account;
  if (registry.connected(now()).length === 0) await registry.awaitReturns(RECONNECT_WAIT_MS, now());
  return now();
}

/** Whatever an account is held for, the broker keeps looking whether it has passed. */
function reasonIn({ pacing }: Uses, account: string | undefined, code: string): ReturnType<typeof reasonFor> {
  return reasonFor(code, account !== undefined && pacing.waitIn(account, undefined)?.error?.code === code);
}

export async function prepareTarget(uses: Uses, params: Params<'target_prepare'>): Promise<PrepareResult> {
  const { mode = 'send', clientId = DEFAULT_CLIENT, model, effort } = params;
  const askedAt = Date.now();
  const admission = Admission.of(uses);
  const identity = currentIdentity(uses.targets.directory.get(params.targetId));
  const targetId = targetIdOf(identity);
  let account: string | undefined;
  try {
    const text = textOf(params.prompt);
    account = await accountFor(uses, params.targetId);
    const send = await admission.ask(
      () => ({ account, targetId, mode, model }),
      (refusal): Send => {
        if (refusal || account === undefined) throw refusal ? TabtetherError.from(refusal) : disconnected();
        admission.reserve(targetId, account);
        return { account, identity, clientId, text, mode, model, askedAt };
      },
    );
    await inSendingPage(uses, send, async (binding) => {
      await uses.sends.prepare(binding, identity, { text, mode, files: [], model, effort });
      admission.notePrepared(targetId, binding.documentId);
    });
    // A limit or a pause may have come while the page was loading.
    const wait = uses.pacing.waitIn(send.account, model);
    if (wait && wait.waitingFor !== 'pacing') throw TabtetherError.from(errorOf(wait));
    return { ready: true };
  } catch (error) {
    admission.free(targetId);
    return { ready: false, ...reasonIn(uses, account, toErrorInfo(error).code) };
  }
}

export async function dispatchTarget(uses: Uses, params: Params<'target_dispatch'>): Promise<DispatchResult> {
  const { journal, targets } = uses;
  const { mode = 'send', clientId = DEFAULT_CLIENT, key = randomUUID(), model, effort } = params;
  const askedAt = Date.now();
  let text: string;
  try {
    text = textOf(params.prompt);
  } catch (error) {
    if (journal.turns.find(key)?.digest) throw keyConflict(key);
    return { mutation: 'not_attempted', reasonCode: toErrorInfo(error).code, key };
  }
  const account = await accountFor(uses, params.targetId);
  const admission = Admission.of(uses);
  const targetNow = (): TargetRecord => targets.directory.get(params.targetId);

  function begin(error: ErrorInfo | undefined): void {
    const identity = currentIdentity(targetNow());
    const targetId = targetIdOf(identity);
    const earlier = journal.turns.find(key)?.identity;
    if (earlier && targetIdOf(targets.directory.resolve(earlier)) !== targetId) throw keyConflict(key);
    const request = { ...PLAIN_REQUEST, origin: 'port', draft: 'fail', mode, clientId, model, effort } as const;
    const digest = digestOf(text, { origin: 'port', model, effort });
    const draftLeft = (error && uses.sends.leftovers.isOurs(identity, { text, fileNames: [] })) || undefined;
    const fields = { key, digest, request, identity, owner: targetNow().owner, attempt: 1, error, draftLeft };
    if (journalOnce(journal, fields, text).isRepeat) return;
    const preparedIn = admission.preparedIn(targetId);
    admission.free(targetId);
    if (error || account === undefined) return;
    uses.slots.admit(key, account, targetId);
    const send = { account, identity, clientId, text, mode, model, askedAt, preparedIn, key };
    void sendNow(uses, send).finally(() => uses.slots.dismiss(key));
  }
  const applicant = () => ({ account, targetId: targetIdOf(currentIdentity(targetNow())), mode, model });
  await admission.ask(applicant, begin, () => journal.turns.find(key));
  return settleDispatch(uses, { key });
}

/** Another turn can press first while this one is being typed. Then the gap is waited out, and it is typed again. */
async function pressInTurn(uses: Uses, send: Send & { key: string }, binding: Binding): Promise<void> {
  const { key, account, identity, model } = send;
  for (const giveUpAt = Date.now() + PACING_WAIT_MS; ; ) {
    const wait = uses.pacing.waitIn(account, model);
    if (wait) {
      const { waitingFor, retryAt = Infinity } = wait;
      if (waitingFor !== 'pacing' || retryAt > giveUpAt) throw TabtetherError.from(errorOf(wait));
      await uses.signals.pause(Math.max(retryAt - Date.now(), 1));
      continue;
    }
    try {
      return await uses.sends.dispatch(key, binding, identity);
    } catch (error) {
      if (!hasCode(error, 'paced') || Date.now() > giveUpAt) throw error;
    }
  }
}

async function sendNow(uses: Uses, send: Send & { key: string }): Promise<void> {
  const { journal, signals, settings } = uses;
  // The caller is waiting, and must not find a press made long after it has given up.
  let cancel = (): void => {};
  const tooLate = new Promise((resolve) => {
    cancel = signals.deadline(settings.config.timing.loadMs + DISPATCH_MS, () =>
      resolve(new TabtetherError('command_timeout', 'The page was not ready in time.')),
    );
  });
  const sending = inSendingPage(uses, send, (binding) => pressInTurn(uses, send, binding));
  const cause = await Promise.race([sending, tooLate]).catch((error: unknown) => error);
  cancel();
  if (cause === undefined) return;
  await writeOnceThereIsRoom(uses, () => endUnsent(journal, journal.turns.get(send.key), toErrorInfo(cause))).catch(
    (error: unknown) => uses.log.fault('ending a dispatch', error),
  );
}

/** The verdict on a key, for its first caller and for any that repeats the call or lost the reply. */
export async function settleDispatch(uses: Uses, { key }: Params<'target_settle'>): Promise<DispatchResult> {
  const { journal, signals, accounts } = uses;
  findOrAddTombstone(journal, key);
  const turn = (): TurnRecord => journal.turns.get(key);
  const topics = [TOPICS.turn(key)];
  do {
    await signals.until(topics, () => isPressed(turn()) || turn().state === 'not_sent');
    const timeoutMs = Math.min(
      Math.max((turn().sentAt ?? 0) + CONFIRMATION_WAIT_MS - Date.now(), 0),
      CONFIRMATION_WAIT_MS,
    );
    await signals.until(topics, () => turn().state !== 'sending', { timeoutMs });
  } while (!isPressed(turn()) && turn().state !== 'not_sent');
  const settled = turn();
  return isPressed(settled)
    ? { mutation: 'attempted', confirmed: settled.confirmedAt !== undefined, key }
    : {
        mutation: 'not_attempted',
        ...reasonIn(uses, accounts.nameOf(settled.owner), settled.error?.code ?? 'cancelled'),
        key,
      };
}
