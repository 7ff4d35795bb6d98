// The target port's questions about all open tabs.

import { TabtetherError } from '../../../../shared/errors.js';
import { targetIdOf } from '../../../../shared/identity.js';
import { CHATGPT_HOME, placeOf } from '../../../../shared/place.js';
import type { Identity } from '../../../../shared/wire/identity.js';
import type { Params, Result } from '../../../../shared/wire/methods.js';
import type { TabReport } from '../../../../shared/wire/provider/provider.js';
import type { Inventory, TargetOutcome } from '../../../../shared/wire/target-port.js';
import { RETURN_GRACE_MS } from '../../providers/accounts.js';
import { Binding } from '../../providers/binding.js';
import { bootstrapOf, conversationIn } from '../../providers/tabs.js';
import { HYDRATION_MS } from '../../targets/readiness.js';
import { DEFAULT_CLIENT } from '../../turns/keys.js';
import type { Services } from '../services.js';
import { ready } from './targets.js';

type Uses = Pick<Services, 'registry' | 'accounts' | 'targets'>;

function projectUrlOf(address: string): string | undefined {
  const { projectId } = placeOf(address);
  const folder = address.slice(0, address.lastIndexOf('/c/'));
  return projectId && (projectId.startsWith('g-p-') ? `${folder}/project` : folder);
}

export async function takeInventory(uses: Uses, { account }: Params<'target_inventory'>): Promise<Inventory> {
  const { registry, accounts } = uses;
  if (account !== undefined) await accounts.choose(account);
  await registry.awaitReturns(RETURN_GRACE_MS, account);
  const providers = registry.connected(account);
  const conversations = new Map<string, Inventory['conversations'][number]>();
  for (const tab of providers.flatMap(({ tabs }) => tabs)) {
    const { conversationId, canonicalUrl } = conversationIn(tab) ?? {};
    if (!conversationId || !canonicalUrl || conversations.get(conversationId)?.isCurrent) continue;
    conversations.set(conversationId, {
      conversationId,
      canonicalUrl,
      title: tab.document?.title ?? tab.title,
      projectTitle: tab.document?.projectTitle,
      projectUrl: projectUrlOf(canonicalUrl),
      isCurrent: tab.active,
    });
  }
  const unavailableProviders = registry.known(account).flatMap(({ id }) => (registry.connection(id) ? [] : id));
  const providerInventoryReady = providers.length > 0;
  const complete = providerInventoryReady && unavailableProviders.length === 0;
  return { conversations: [...conversations.values()], complete, providerInventoryReady, unavailableProviders };
}

/** A chat that has no lasting id yet can only be known by a bootstrap key. */
function identityOf({ targets }: Uses, tab: TabReport, bootstrapKey?: string): Identity | undefined {
  const bootstrap = bootstrapOf(tab);
  if (bootstrap && targets.directory.find(targetIdOf(bootstrap))) return bootstrap;
  const known = conversationIn(tab) ?? bootstrap;
  if (known || bootstrapKey === undefined) return known;
  const projectUrl = projectUrlOf(tab.url) ?? CHATGPT_HOME;
  return targets.directory.use({ namespace: 'chatgpt.bootstrap', bootstrapKey, projectUrl });
}

async function matchIn(uses: Uses, binding: Binding, params: Params<'target_find_marker'>): Promise<TargetOutcome[]> {
  const { targets, accounts } = uses;
  const { marker, bootstrapKey, clientId = DEFAULT_CLIENT } = params;
  // A tab that is gone or frozen shows no marker, and must not hide the others' matches.
  const found = await binding.run({ kind: 'find_marker', marker }).catch(() => undefined);
  const { tab, provider } = binding;
  const identity = found?.observation && tab && identityOf(uses, tab, bootstrapKey);
  if (!found || !tab || !identity) return [];
  const owner = accounts.ownerFor(provider.id);
  // The match holds even if its tab has just gone: the target reopens it.
  await targets.pool.claim(provider, tab, { identity, clientId }).catch(() => {});
  const conversation = conversationIn(tab);
  if (conversation) targets.directory.record(conversation, owner);
  return [ready(targets.directory.record(identity, owner), found.observation)];
}

/** Restored tabs are unloaded. Those that clients use are loaded; all of a person's would be a burst of loads. */
async function wakeTabs({ registry, targets }: Uses, { account }: Params<'target_find_marker'>): Promise<void> {
  const asleep = registry.connected(account).flatMap((provider) =>
    provider.tabs.flatMap((tab) => {
      const identity = conversationIn(tab);
      const isReadable = tab.document?.hasMessages || tab.document?.blocker || tab.status === 'frozen';
      if (!identity || isReadable) return [];
      const isComing = tab.status === 'loading' || Date.now() - (tab.document?.loadedAt ?? 0) < HYDRATION_MS;
      return isComing || tab.ownerToken || targets.directory.ownerOf(identity) ? { provider, identity } : [];
    }),
  );
  const how = { need: 'read', create: false, urgency: 'impatient' } as const;
  await Promise.allSettled(
    asleep.map(({ provider, identity }) => targets.use(provider, identity, how, async () => {})),
  );
}

export async function findMarker(
  uses: Uses,
  params: Params<'target_find_marker'>,
): Promise<Result<'target_find_marker'>> {
  const { marker, account, after = '', limit } = params;
  if (!marker.trim()) throw new TabtetherError('invalid_request', 'The marker is empty.');
  await uses.registry.awaitReturns(RETURN_GRACE_MS, account);
  if (!after) await wakeTabs(uses, params);
  const left = uses.registry
    .connected(account)
    .flatMap(Binding.allIn)
    .filter(({ documentId }) => documentId > after)
    .sort((one, other) => (one.documentId < other.documentId ? -1 : 1));
  const now = left.slice(0, limit);
  const matches = await Promise.all(now.map((binding) => matchIn(uses, binding, params)));
  return { matches: matches.flat(), next: left.length > now.length ? now.at(-1)?.documentId : undefined };
}
