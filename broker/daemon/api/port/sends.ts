// The target port's prepare and dispatch: the same send as `ask`, made now or not at all.

import { randomUUID } from 'node:crypto';
import { type ErrorInfo, TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import { targetIdOf } from '../../../../shared/identity.js';
import { normalizePrompt } from '../../../../shared/prompt.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { DispatchResult, PrepareResult } from '../../../../shared/wire/target-port.js';
import type { TargetRecord } from '../../journal/records.js';
import { disconnected } from '../../providers/provider.js';
import { fenceOf } from '../../sends/fence.js';
import { currentIdentity } from '../../targets/directory.js';
import { accountOfConversation } from '../../turns/conversation-owner.js';
import { keptChoices } from '../../turns/kept-options.js';
import { DEFAULT_CLIENT, digestOf, journalOnce, keyConflict, PLAIN_REQUEST } from '../../turns/keys.js';
import { errorOf } from '../../turns/wait.js';
import type { Services } from '../services.js';
import { Admission } from './admission.js';
import { inSendingPage, type Send } from './page.js';
import { reasonIn, sendNow, settleDispatch } from './press.js';

type Uses = Pick<
  Services,
  | 'journal'
  | 'settings'
  | 'signals'
  | 'log'
  | 'registry'
  | 'accounts'
  | 'targets'
  | 'sends'
  | 'pacing'
  | 'slots'
  | 'blocks'
>;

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

/** Of the ChatGPT account that has the conversation or, for a new chat, that is signed in. */
function fingerprintFor({ journal, accounts }: Uses, target: TargetRecord): string | undefined {
  return accountOfConversation(journal, currentIdentity(target)).fingerprint ?? accounts.fingerprintOf(target.owner);
}

function choicesFor({ journal, targets }: Uses, { targetId, model, effort }: Params<'target_prepare'>) {
  const kept = keptChoices(journal, currentIdentity(targets.directory.get(targetId)));
  return { model: model ?? kept.model, effort: effort ?? kept.effort };
}

export async function prepareTarget(uses: Uses, params: Params<'target_prepare'>): Promise<PrepareResult> {
  const { mode = 'send', clientId = DEFAULT_CLIENT } = params;
  const askedAt = Date.now();
  const admission = Admission.of(uses);
  const target = uses.targets.directory.get(params.targetId);
  const identity = currentIdentity(target);
  const targetId = targetIdOf(identity);
  const { model, effort } = choicesFor(uses, params);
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
      const fingerprint = fingerprintFor(uses, target);
      const fence = fenceOf(uses.journal, { request: PLAIN_REQUEST, identity, fingerprint });
      await uses.sends.prepare(binding, identity, { text, mode, files: [], model, effort, fence });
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
  const { mode = 'send', clientId = DEFAULT_CLIENT, key = randomUUID() } = params;
  const askedAt = Date.now();
  let text: string;
  try {
    text = textOf(params.prompt);
  } catch (error) {
    if (journal.turns.find(key)?.digest) throw keyConflict(key);
    return { mutation: 'not_attempted', reasonCode: toErrorInfo(error).code, key };
  }
  const account = await accountFor(uses, params.targetId);
  const { model, effort } = choicesFor(uses, params);
  const admission = Admission.of(uses);
  const targetNow = (): TargetRecord => targets.directory.get(params.targetId);

  function begin(error: ErrorInfo | undefined): void {
    const identity = currentIdentity(targetNow());
    const targetId = targetIdOf(identity);
    const earlier = journal.turns.find(key)?.identity;
    if (earlier && targetIdOf(targets.directory.resolve(earlier)) !== targetId) throw keyConflict(key);
    const request = { ...PLAIN_REQUEST, origin: 'port', draft: 'fail', mode, clientId, model, effort } as const;
    const digest = digestOf(text, { origin: 'port', model: params.model, effort: params.effort });
    const draftLeft =
      (error && uses.sends.leftovers.isOurs(identity, { text, fileNames: [] }, uses.registry.connected())) || undefined;
    const fields = { key, digest, request, identity, owner: targetNow().owner, attempt: 1, error, draftLeft };
    if (journalOnce(journal, { ...fields, fingerprint: fingerprintFor(uses, targetNow()) }, text).isRepeat) return;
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

export { settleDispatch };
