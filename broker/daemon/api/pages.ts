// Reading and checking pages for a person. Nothing here sends.

import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import { LIST_EXTRA_MS, MOST_LISTED_CHATS } from '../../../shared/limits.js';
import { CHATGPT_HOME } from '../../../shared/place.js';
import { DOCTOR_PROBE } from '../../../shared/same-text.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { Binding } from '../providers/binding.js';
import { tabsOf } from '../providers/tabs.js';
import { watchOf } from '../sends/message.js';
import { isAmong } from '../targets/freshness.js';
import type { Opening } from '../targets/opener.js';
import type { Need } from '../targets/readiness.js';
import { DEFAULT_CLIENT } from '../turns/keys.js';
import { withCurrent } from './carry-on.js';
import { conversationNamed } from './conversation-name.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'settings' | 'registry' | 'targets' | 'sends'>;

const DOCTOR = 'tabtether.doctor';
const CHATS_PER_PAGE = 20;

const newChatFor = (bootstrapKey: string): Identity => ({
  namespace: 'chatgpt.bootstrap',
  bootstrapKey,
  projectUrl: CHATGPT_HOME,
});

export async function read(uses: Uses, params: Params<'read'>): Promise<Transcript> {
  const { journal, targets } = uses;
  const identity = conversationNamed(journal, await withCurrent(uses, params.conversation, params.account));
  const purpose = { to: 'read', earlier: targets.freshness.pagesNow() } as const;
  const how: Opening = { need: 'read', create: true, clientId: params.clientId ?? DEFAULT_CLIENT, purpose };
  const account = await targets.accountFor(identity, params.account);
  return targets.useAny(account, identity, how, async (binding) => {
    const { transcript } = await binding.run({ kind: 'read', identity });
    const isCurrent = !isAmong(purpose.earlier, binding.tab?.document) || transcript.isGenerating;
    return { ...transcript, complete: transcript.complete && isCurrent };
  });
}

/** In a page that is loaded for this call, and closed after it. A tab that needs the person stays for them. */
async function inFreshPage<Value>(
  { targets, settings }: Uses,
  identity: Identity,
  need: Need,
  named: string | undefined,
  work: (page: Binding) => Promise<Value>,
): Promise<Value> {
  const purpose = { to: 'inspect', earlier: targets.freshness.pagesNow() } as const;
  const how: Opening = { need, create: true, ownedOnly: true, unused: true, clientId: DOCTOR, purpose };
  const usual = identity.namespace === 'chatgpt.bootstrap' ? settings.config.defaults.account : undefined;
  const account = await targets.accountFor(identity, named ?? usual);
  return targets.useAny(account, identity, how, work).finally(async () => {
    await targets.awaitIdle(targetIdOf(identity));
    for (const provider of targets.ranked(account, identity)) {
      const tabs = tabsOf(provider, identity).filter((tab) => tab.clients.includes(DOCTOR) && !tab.document?.blocker);
      await Promise.allSettled(tabs.map((tab) => targets.pool.release(provider, tab, DOCTOR)));
    }
  });
}

export function listChats(uses: Uses, params: Params<'chats'>): Promise<Result<'chats'>> {
  const { offset = 0, limit = CHATS_PER_PAGE, search = '' } = params;
  const identity = newChatFor('tabtether.chats');
  const words = search.toLowerCase().split(/\s+/);
  return inFreshPage(uses, identity, 'read', params.account, async (page) => {
    for (let [count, known] = [offset + limit, 0]; ; ) {
      if (known > 0) await uses.targets.budget.take(uses.registry.accountOfProvider(page.provider.id));
      const {
        chats,
        hasMore = false,
        isListed,
      } = await page.run({ kind: 'list_chats', identity, count }, LIST_EXTRA_MS);
      if (!isListed) throw new TabtetherError('list_unavailable', "The page did not load the account's list of chats.");
      const matches = chats.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
      const isLast = !hasMore || chats.length === known || chats.length >= MOST_LISTED_CHATS;
      known = chats.length;
      if (known >= count) count = Math.min(known * 2, MOST_LISTED_CHATS);
      if (isLast || matches.length >= offset + limit)
        return { chats: matches.slice(offset, offset + limit), more: hasMore || matches.length > offset + limit };
    }
  });
}

export function listModels(uses: Uses, { account }: Params<'models'>): Promise<Result<'models'>> {
  const identity = newChatFor('tabtether.models');
  return inFreshPage(
    uses,
    identity,
    'read',
    account,
    async (page) => (await page.run({ kind: 'list_models', identity })).choices,
  );
}

async function compareWitnesses({ journal, registry, targets }: Uses, key: string): Promise<Result<'diagnose'>> {
  const turn = journal.turns.get(key);
  const presser = turn.permit && registry.connection(turn.permit.providerId);
  const page = presser && turn.permit && (await targets.pageOf(presser, turn.permit));
  if (!page) throw new TabtetherError('tab_lost', 'The page that sent the turn is no longer open.');
  const { checks } = await page.run({ kind: 'compare_witnesses', watch: watchOf(journal, turn) });
  return { checks };
}

export function diagnose(uses: Uses, params: Params<'diagnose'>): Promise<Result<'diagnose'>> {
  const { conversation, capture = false, key } = params;
  if (key !== undefined) return compareWitnesses(uses, key);
  const identity = conversation === undefined ? newChatFor(DOCTOR) : conversationNamed(uses.journal, conversation);
  // If the page dies with the probe in it, the site may save that as a draft. It must not pass for a person's.
  uses.sends.leftovers.expect(identity, DOCTOR_PROBE, []);
  return inFreshPage(uses, identity, 'look', params.account, async (page) => {
    const found = await uses.sends.inTurn(page, identity, () => page.run({ kind: 'diagnose', identity, capture }));
    return { checks: found.checks, capture: found.capture };
  });
}
