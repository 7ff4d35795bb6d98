// Reading and checking pages for a person. Nothing here sends.

import { conversationTarget, parseTypedConversation, targetIdOf } from '../../../shared/identity.js';
import { CHATGPT_HOME } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { DocumentState, Transcript } from '../../../shared/wire/page-reports.js';
import type { Opening } from '../targets/opener.js';
import { DEFAULT_CLIENT } from '../turns/keys.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'targets' | 'sends' | 'slots'>;

/** The conversation may have gone on elsewhere, but a load for every read would earn a rate limit. */
const READ_MAX_AGE_MS = 60_000;
const DOCTOR = 'tabtether.doctor';

export async function read(uses: Uses, params: Params<'read'>): Promise<Transcript> {
  const { targets, slots } = uses;
  const identity = conversationTarget(parseTypedConversation(params.conversation));
  const isStale = (document: DocumentState): boolean => {
    if (document.isGenerating || document.hasDraft || slots.takenTargets().has(targetIdOf(identity))) return false;
    return Date.now() - document.lastTurnSeenAt > READ_MAX_AGE_MS || targets.isBehind(document, identity);
  };
  const how: Opening = { need: 'read', create: true, clientId: params.clientId ?? DEFAULT_CLIENT, isStale };
  const account = await targets.accountFor(identity, params.account);
  const { transcript } = await targets.useAny(account, identity, how, (binding) =>
    binding.run({ kind: 'read', identity }),
  );
  return transcript;
}

export async function diagnose(uses: Uses, params: Params<'diagnose'>): Promise<Result<'diagnose'>> {
  const { targets, slots, sends } = uses;
  const { conversation, capture = false } = params;
  const identity: Identity =
    conversation === undefined
      ? { namespace: 'chatgpt.bootstrap', bootstrapKey: DOCTOR, projectUrl: CHATGPT_HOME }
      : conversationTarget(parseTypedConversation(conversation));
  const isStale = (): boolean => !slots.takenTargets().has(targetIdOf(identity));
  const how: Opening = { need: 'look', create: true, ownedOnly: true, unused: true, clientId: DOCTOR, isStale };
  const account = await targets.accountFor(identity, params.account);
  const [found, { provider, tab }] = await targets.useAny(account, identity, how, async (binding) => {
    const run = () => binding.run({ kind: 'diagnose', identity, capture });
    return [await sends.inTurn(binding, identity, run), binding] as const;
  });
  // A tab that needs the person stays for them.
  if (tab && !tab.document?.blocker) await targets.pool.release(provider, tab, DOCTOR);
  return { checks: found.checks, capture: found.capture };
}
