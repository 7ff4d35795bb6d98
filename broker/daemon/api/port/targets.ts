import { hasCode, isWrongCall, TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import {
  conversationTarget,
  parseCanonicalChatgptConversationIdentity,
  parseProjectUrl,
  targetIdOf,
} from '../../../../shared/identity.js';
import { parse } from '../../../../shared/parse.js';
import { ruleFor } from '../../../../shared/troubles.js';
import { Name } from '../../../../shared/wire/fields.js';
import type { Identity } from '../../../../shared/wire/identity.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { Observation } from '../../../../shared/wire/page-reports.js';
import type { TargetOutcome } from '../../../../shared/wire/target-port.js';
import type { TargetRecord } from '../../journal/records.js';
import type { Accounts } from '../../providers/accounts.js';
import { Binding } from '../../providers/binding.js';
import { CutOff, disconnected } from '../../providers/provider.js';
import { TabTrouble } from '../../providers/tab-trouble.js';
import { conversationIn, tabsOf } from '../../providers/tabs.js';
import { TOPICS } from '../../signals.js';
import { currentIdentity, type Target } from '../../targets/directory.js';
import { UNAVAILABLE } from '../../targets/readiness.js';
import { DEFAULT_CLIENT } from '../../turns/keys.js';
import type { Services } from '../services.js';
import { inPlainText } from './plain-text.js';

type Uses = Pick<Services, 'signals' | 'registry' | 'accounts' | 'targets'>;

/** Supervisors may promote with an id that they read from the address a moment before the heartbeat has it. */
const PROMOTION_WAIT_MS = 3000;

function canonical(identity: Identity): Identity {
  if (identity.namespace === 'chatgpt.bootstrap') {
    const bootstrapKey = parse(Name, identity.bootstrapKey, 'the bootstrap key');
    return { ...identity, bootstrapKey, projectUrl: parseProjectUrl(identity.projectUrl) };
  }
  const parsed = parseCanonicalChatgptConversationIdentity(identity.canonicalUrl);
  if (parsed.conversationId === identity.conversationId) return conversationTarget(parsed);
  const message = 'CHATGPT_CONVERSATION_ID_INVALID: the id is not the one in the URL.';
  throw new TabtetherError('CHATGPT_CONVERSATION_ID_INVALID', message);
}

/** A bootstrap key stays its own target until it is promoted, even once its conversation is known. */
export function ready(target: Target, observation?: Observation): TargetOutcome {
  const own = (target.isPromoted && target.alias) || target.identity;
  const identity =
    own.namespace === 'chatgpt.bootstrap' ? { ...own, bootstrapKey: target.givenKey ?? own.bootstrapKey } : own;
  const plain = observation && inPlainText(observation);
  return { state: 'ready', target: { targetId: targetIdOf(own), identity }, observation: plain };
}

export function accountOfTarget(accounts: Accounts, target: TargetRecord): string {
  const account = accounts.nameOf(target.owner) ?? accounts.soleConnected()?.account;
  if (account === undefined) throw disconnected();
  return account;
}

function bindingOfTrouble({ registry }: Uses, error: unknown): Binding | undefined {
  if (!(error instanceof TabTrouble) || !error.documentId) return undefined;
  const provider = registry.connection(error.providerId);
  return provider && new Binding(provider, error.documentId);
}

async function unavailable(uses: Uses, identity: Identity, error: unknown): Promise<TargetOutcome> {
  const info = toErrorInfo(error);
  if (isWrongCall(info.code)) throw error;
  const seen = await bindingOfTrouble(uses, error)
    ?.run({ kind: 'observe', identity })
    .catch(() => undefined);
  const failure = {
    ...info,
    code: info.code === 'cannot_load' ? UNAVAILABLE : info.code,
    phase: 'pre_mutation',
    failoverSafe: !hasCode(error, 'command_timeout') && !(error instanceof CutOff),
    humanAction: ruleFor(info.code).humanAction,
  } as const;
  return { state: 'unavailable', failure, observation: seen && inPlainText(seen.observation) };
}

export async function ensureTarget(uses: Uses, params: Params<'target_ensure'>): Promise<TargetOutcome> {
  const { targets, accounts } = uses;
  const named = canonical(params.identity);
  const { directory, pool } = targets;
  const given = params.createIfMissing
    ? directory.use(named)
    : (directory.newest(targetIdOf(named))?.identity ?? named);
  const identity = directory.resolve(given);
  pool.kept.noteAsked(targetIdOf(identity));
  const how = {
    need: 'read',
    create: params.createIfMissing ?? false,
    urgency: 'impatient',
    clientId: params.clientId ?? DEFAULT_CLIENT,
  } as const;
  try {
    const account = await targets.accountFor(identity, params.account);
    return await targets.useAny(account, identity, how, async (binding) => {
      const { observation } = await binding.run({ kind: 'observe', identity });
      const owner = accounts.ownerFor(binding.provider.id);
      if (identity.namespace !== given.namespace) targets.directory.record(identity, owner);
      return ready(targets.directory.record(given, owner), observation);
    });
  } catch (error) {
    return unavailable(uses, identity, error);
  }
}

/** A page that shows trouble is observed all the same: its wording is what the supervisor is after. */
export async function observeTarget(uses: Uses, params: Params<'target_observe'>): Promise<Observation> {
  const { targetId, includeUserHistory, includePageText, clientId = DEFAULT_CLIENT } = params;
  const target = uses.targets.directory.get(targetId);
  const identity = currentIdentity(target);
  const observe = async (binding: Binding): Promise<Observation> =>
    inPlainText((await binding.run({ kind: 'observe', identity, includeUserHistory, includePageText })).observation);
  const how = { need: 'read', create: false, clientId, urgency: 'impatient' } as const;
  return uses.targets.useAny(accountOfTarget(uses.accounts, target), identity, how, observe).catch((error: unknown) => {
    const binding = hasCode(error, UNAVAILABLE) ? undefined : bindingOfTrouble(uses, error);
    return binding ? observe(binding).catch(() => Promise.reject(error)) : Promise.reject(error);
  });
}

export async function promoteTarget(uses: Uses, params: Params<'target_promote'>): Promise<TargetOutcome> {
  const { targets, registry, signals } = uses;
  const source = targets.directory.get(params.targetId);
  const identity = canonical(params.identity);
  if (identity.namespace !== 'chatgpt.conversation') {
    throw new TabtetherError('invalid_request', 'A target can only be promoted to a conversation.');
  }
  const tabs = () => registry.connected().flatMap((provider) => tabsOf(provider, source.identity));
  const ledTo = (): Identity | undefined => {
    const known = targets.directory.resolve(source.identity);
    return known.namespace === 'chatgpt.conversation' ? known : tabs().map(conversationIn).find(Boolean);
  };
  await signals.until([TOPICS.providers], () => ledTo() || tabs().length === 0, { timeoutMs: PROMOTION_WAIT_MS });
  const reached = ledTo();
  if (reached ? targetIdOf(reached) !== targetIdOf(identity) : tabs().length > 0) {
    const error = new TabtetherError('target_identity_changed', "The target's tab does not show that conversation.");
    return unavailable(uses, identity, error);
  }
  const account = params.account ?? uses.accounts.nameOf(source.owner);
  const outcome = await ensureTarget(uses, { identity, createIfMissing: true, clientId: params.clientId, account });
  if (outcome.state === 'ready' && source.identity.namespace === 'chatgpt.bootstrap') {
    targets.directory.link(source.identity, identity, true);
  }
  return outcome;
}
