// The target port's prepare and dispatch: the same send as `ask`, made now or not at all.

import { randomUUID } from 'node:crypto';
import { TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import { targetIdOf } from '../../../../shared/identity.js';
import { normalizePrompt } from '../../../../shared/prompt.js';
import type { Identity } from '../../../../shared/wire/identity.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { DispatchResult, PrepareResult } from '../../../../shared/wire/target-port.js';
import type { TurnFields } from '../../journal/turn-store.js';
import { prepareKeyOf } from '../../live/reservations.js';
import type { Candidate } from '../../queue/routes.js';
import { currentIdentity } from '../../targets/directory.js';
import { accountOfConversation } from '../../turns/conversation-owner.js';
import { keptChoices } from '../../turns/kept-options.js';
import { DEFAULT_CLIENT, digestOf, journalOnce, keyConflict, PLAIN_REQUEST } from '../../turns/keys.js';
import type { Services } from '../services.js';
import { reasonIn, settleDispatch } from './settle.js';

type Uses = Pick<
  Services,
  'journal' | 'settings' | 'signals' | 'registry' | 'accounts' | 'targets' | 'sends' | 'pacing' | 'slots' | 'preparer'
>;

/** Beyond the time for loading the page. The caller must not find a press made long after it has given up. */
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

/** What a turn for this call would be. It keeps its conversation's model and effort unless the call names others. */
function turnFor(
  { journal, accounts, targets }: Uses,
  params: Params<'target_prepare'>,
): Omit<Candidate, 'key' | 'createdAt'> & { identity: Identity } {
  const { mode = 'send', clientId = DEFAULT_CLIENT } = params;
  const target = targets.directory.get(params.targetId);
  const identity = currentIdentity(target);
  const kept = keptChoices(journal, identity);
  const choices = { model: params.model ?? kept.model, effort: params.effort ?? kept.effort };
  return {
    identity,
    request: { ...PLAIN_REQUEST, origin: 'port', draft: 'fail', mode, clientId, ...choices },
    owner: accounts.nameOf(target.owner) === undefined ? accounts.soleConnected() : target.owner,
    fingerprint: accountOfConversation(journal, identity).fingerprint ?? accounts.fingerprintOf(target.owner),
  };
}

export async function prepareTarget(uses: Uses, params: Params<'target_prepare'>): Promise<PrepareResult> {
  const createdAt = Date.now();
  // An unknown target is a wrong call, and no refusal.
  uses.targets.directory.get(params.targetId);
  let account: string | undefined;
  try {
    const text = textOf(params.prompt);
    account = await accountFor(uses, params.targetId);
    const broken = uses.settings.check();
    if (broken) throw TabtetherError.from(broken);
    const turn = turnFor(uses, params);
    await uses.preparer.prepare({ ...turn, key: prepareKeyOf(targetIdOf(turn.identity)), createdAt }, text);
    return { ready: true };
  } catch (error) {
    return { ready: false, ...reasonIn(uses, account, toErrorInfo(error).code) };
  }
}

export async function dispatchTarget(uses: Uses, params: Params<'target_dispatch'>): Promise<DispatchResult> {
  const { journal, targets, settings, registry } = uses;
  const { key = randomUUID() } = params;
  let text: string;
  try {
    text = textOf(params.prompt);
  } catch (error) {
    if (journal.turns.find(key)?.digest) throw keyConflict(key);
    return { mutation: 'not_attempted', reasonCode: toErrorInfo(error).code, key };
  }
  await accountFor(uses, params.targetId);
  const turn = turnFor(uses, params);
  const targetId = targetIdOf(turn.identity);
  const earlier = journal.turns.find(key)?.identity;
  if (earlier && targetIdOf(targets.directory.resolve(earlier)) !== targetId) throw keyConflict(key);

  const error = settings.check();
  const isPrepared = uses.sends.leftovers.isOurs(turn.identity, { text, fileNames: [] }, registry.connected());
  const fields: TurnFields = {
    ...turn,
    key,
    error,
    attempt: 1,
    digest: digestOf(text, { origin: 'port', model: params.model, effort: params.effort }),
    draftLeft: isPrepared || undefined,
    sendBy: Date.now() + settings.config.timing.loadMs + DISPATCH_MS,
  };
  if (!journalOnce(journal, fields, text).isRepeat && !error) uses.slots.reservations.handOver(targetId, key);
  return settleDispatch(uses, { key });
}
