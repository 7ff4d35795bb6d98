// The target port's prepare and dispatch: the same send as `ask`, made now or not at all.

import { randomUUID } from 'node:crypto';
import { describeError, type ErrorInfo, TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import { targetIdOf } from '../../../../shared/identity.js';
import { normalizePrompt } from '../../../../shared/prompt.js';
import type { SendMode } from '../../../../shared/wire/command-parts.js';
import type { Identity } from '../../../../shared/wire/identity.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { DispatchResult, PrepareResult } from '../../../../shared/wire/target-port.js';
import { writeOnceThereIsRoom } from '../../journal/full-disk.js';
import type { TargetRecord, TurnRecord } from '../../journal/records.js';
import { disconnected } from '../../providers/provider.js';
import { TOPICS } from '../../signals.js';
import { currentIdentity } from '../../targets/directory.js';
import type { Opening } from '../../targets/opener.js';
import { TabTrouble } from '../../targets/readiness.js';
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
import { accountOfTarget } from './targets.js';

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

function openingFor(uses: Uses, identity: Identity, mode: SendMode, clientId: string, key?: string): Opening {
  const mayReload = (): boolean => mode !== 'resume' && !uses.slots.isPageInUse(targetIdOf(identity), key);
  return {
    need: 'write',
    create: true,
    clientId,
    isStale: (document) => !document.isGenerating && uses.targets.isBehind(document, identity) && mayReload(),
  };
}

function busy(mode: SendMode): ErrorInfo {
  const code = mode === 'recover' ? 'provider_recovery_stop_pending' : 'provider_busy';
  return describeError(code, 'Another turn is under way in this conversation.');
}

export async function prepareTarget(uses: Uses, params: Params<'target_prepare'>): Promise<PrepareResult> {
  const { targetId, mode = 'send', clientId = DEFAULT_CLIENT } = params;
  const target = uses.targets.directory.get(targetId);
  const identity = currentIdentity(target);
  try {
    const draft = { text: textOf(params.prompt), mode, files: [] };
    if (uses.slots.isTaken(targetIdOf(identity))) return { ready: false, reasonCode: busy(mode).code };
    const how = openingFor(uses, identity, mode, clientId);
    await uses.targets.useAny(accountOfTarget(uses.accounts, target), identity, how, (binding) =>
      uses.sends.prepare(binding, identity, draft),
    );
    return { ready: true };
  } catch (error) {
    return { ready: false, reasonCode: toErrorInfo(error).code };
  }
}

function refusalNow(
  uses: Uses,
  target: TargetRecord,
  account: string | undefined,
  mode: SendMode,
): ErrorInfo | undefined {
  const { slots, registry, pacing, settings } = uses;
  if (pacing.isPaused) return errorOf({ waitingFor: 'resume' });
  if (account === undefined || registry.connected(account).length === 0) return toErrorInfo(disconnected());
  if (slots.isTaken(targetIdOf(currentIdentity(target)))) return busy(mode);
  const wait = slots.waitIn(account, undefined);
  return wait ? errorOf(wait) : settings.check();
}

export async function dispatchTarget(uses: Uses, params: Params<'target_dispatch'>): Promise<DispatchResult> {
  const { journal, targets, registry, accounts } = uses;
  const { targetId, mode = 'send', clientId = DEFAULT_CLIENT, key = randomUUID() } = params;
  let prompt: string;
  try {
    prompt = textOf(params.prompt);
  } catch (error) {
    if (journal.turns.find(key)?.digest) throw keyConflict(key);
    return { mutation: 'not_attempted', reasonCode: toErrorInfo(error).code, key };
  }
  const account = accounts.nameOf(targets.directory.get(targetId).owner) ?? accounts.soleConnected()?.account;
  if (registry.connected(account).length === 0) await registry.awaitReturns(RECONNECT_WAIT_MS, account);

  const target = targets.directory.get(targetId);
  const identity = currentIdentity(target);
  const earlier = journal.turns.find(key)?.identity;
  if (earlier && targetIdOf(targets.directory.resolve(earlier)) !== targetIdOf(identity)) throw keyConflict(key);
  const error = refusalNow(uses, target, account, mode);
  const request = { ...PLAIN_REQUEST, origin: 'port', draft: 'fail', mode, clientId } as const;
  const fields = {
    key,
    digest: digestOf(prompt, { origin: 'port' }),
    request,
    identity,
    owner: target.owner,
    attempt: 1,
  };
  const draftLeft = (error && uses.sends.leftovers.isOurs(identity, { text: prompt, fileNames: [] })) || undefined;
  const { isRepeat } = journalOnce(journal, { ...fields, error, draftLeft }, prompt);
  if (!isRepeat && !error && account !== undefined)
    void sendNow(uses, key, account, identity, openingFor(uses, identity, mode, clientId, key));
  return settleDispatch(uses, { key });
}

async function sendNow(uses: Uses, key: string, account: string, identity: Identity, how: Opening): Promise<void> {
  const { targets, sends, pacing, signals, settings } = uses;
  // The caller is waiting, and must not find a press made long after it has given up.
  let cancel = (): void => {};
  const tooLate = new Promise((resolve) => {
    cancel = signals.deadline(settings.config.timing.loadMs + DISPATCH_MS, () =>
      resolve(new TabtetherError('command_timeout', 'The page was not ready in time.')),
    );
  });
  const sending = targets.useAny(account, identity, how, (binding) => sends.dispatch(key, binding, identity));
  const cause = await Promise.race([sending, tooLate]).catch((error: unknown) => error);
  cancel();
  if (cause === undefined) return;
  await writeOnceThereIsRoom(uses, () => {
    if (cause instanceof TabTrouble) pacing.noteLimit(cause, account, undefined);
    endUnsent(uses.journal, uses.journal.turns.get(key), toErrorInfo(cause));
  }).catch((error: unknown) => uses.log.fault('ending a dispatch', error));
}

/** The verdict on a key, for its first caller and for any that repeats the call or lost the reply. */
export async function settleDispatch(
  { journal, signals }: Uses,
  { key }: Params<'target_settle'>,
): Promise<DispatchResult> {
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
    : { mutation: 'not_attempted', reasonCode: settled.error?.code ?? 'cancelled', key };
}
