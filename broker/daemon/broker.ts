import { Views } from './api/reading/views.js';
import { Session } from './api/session.js';
import type { Base } from './base.js';
import { Blocks } from './blocks/blocks.js';
import { Pacing } from './blocks/pacing.js';
import { PageNews } from './blocks/page-news.js';
import { Quotas } from './blocks/quotas.js';
import { Artifacts } from './chores/artifacts.js';
import { ChatChanges } from './chores/chat-changes.js';
import { Chores } from './chores/chores.js';
import { ParkedDrafts } from './chores/parked-drafts.js';
import { Absence } from './follow/absence.js';
import { Evidence } from './follow/evidence.js';
import { Follower } from './follow/follower.js';
import { keepFollowing } from './follow/followers.js';
import { ManualWatch } from './follow/manual.js';
import { Readers } from './follow/readers.js';
import { ResendProof } from './follow/resend-proof.js';
import { Search } from './follow/search.js';
import { keepPruning } from './journal/prune.js';
import { ProgressStore } from './live/progress.js';
import { Slots } from './live/slots.js';
import { Accounts } from './providers/accounts.js';
import { Registry } from './providers/registry.js';
import { Lookout } from './queue/lookout.js';
import { Preparer } from './queue/preparer.js';
import { Scheduler } from './queue/scheduler.js';
import { Sender } from './queue/sender.js';
import { Sends } from './sends/sends.js';
import { TOPICS } from './signals.js';
import { NewChats } from './targets/new-chats.js';
import { Targets } from './targets/targets.js';
import { isIn } from './turns/phases.js';

/** The screens follow the feed, so they hear of a broken config.json, and of a mended one. */
function journalConfigChanges({ settings, signals, journal, log }: Base): void {
  let before = settings.check()?.message;
  signals.on(TOPICS.config, () => {
    const fault = settings.check()?.message;
    try {
      if (fault !== before) journal.events.append({ type: 'config', detail: { isValid: fault === undefined } });
    } catch (error) {
      log.fault('noting a change of config.json', error);
    }
    before = fault;
  });
}

/** The whole broker but for its socket and files. It takes up the journal's unsettled turns at once. */
export function startBroker(base: Base, shutDown: () => void): { openSession(): Session } {
  const registry = new Registry(base);
  const accounts = new Accounts(registry);
  const blocks = new Blocks(base, registry);
  const pacing = new Pacing(base, blocks, new Quotas(base, registry));
  const progressStore = new ProgressStore(base.signals);
  const slots = new Slots(base, accounts, pacing, progressStore);
  const targets = new Targets(base, registry, accounts, blocks, slots);
  const sends = new Sends(base, registry, slots, blocks, pacing, targets.freshness);
  new PageNews(base, registry, blocks);
  const readers = new Readers(registry, accounts, blocks, slots);
  const evidence = new Evidence(base.journal, accounts, targets.directory, sends.leftovers, progressStore, blocks);
  const search = new Search(base, registry, accounts, targets, progressStore, evidence);
  const resendProof = new ResendProof(
    base,
    registry,
    targets,
    progressStore,
    new Absence(base.journal, search, evidence),
  );
  const newChats = new NewChats(base, targets);
  const sender = new Sender(base, registry, targets, sends, search, blocks, slots.reservations, resendProof, newChats);
  const artifacts = new Artifacts(base, targets, readers);
  const chores = new Chores(base, artifacts, new ChatChanges(accounts, targets), readers, search);

  keepFollowing(
    base.journal,
    progressStore,
    (turn) => new Follower(base, registry, accounts, search, readers, progressStore, turn),
  );
  new ManualWatch(base, registry, accounts, search);
  for (const turn of base.journal.turns.unsettled()) if (isIn(turn, 'filling')) void sends.revokeStranded(turn.key);
  const routeParts = { ...base, registry, accounts, targets, progressStore, pacing, blocks, slots, newChats };
  const preparer = new Preparer(routeParts, new Scheduler(routeParts, sender), sends);
  new Lookout(base, registry, accounts, targets, progressStore, blocks);
  new ParkedDrafts(base, registry, targets, sends, blocks, progressStore);
  keepPruning(base);
  journalConfigChanges(base);

  const views = new Views(base.journal, base.files, progressStore, accounts);
  const browsers = { registry, accounts, targets, sends };
  const turns = {
    progressStore,
    evidence,
    search,
    pacing,
    slots,
    blocks,
    readers,
    preparer,
    resendProof,
    artifacts,
    chores,
    views,
  };
  return { openSession: () => new Session({ ...base, ...browsers, ...turns, shutDown }) };
}
