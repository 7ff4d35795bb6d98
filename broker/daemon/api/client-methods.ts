import { TabtetherError } from '../../../shared/errors.js';
import { BUILD, PROTOCOL_VERSION } from '../../../shared/version.js';
import type { Method, Params, Result } from '../../../shared/wire/methods.js';
import type { Pacing } from '../blocks/pacing.js';
import { accountOf } from '../providers/registry.js';
import { changeChat, listFiles, readFile } from './chore-methods.js';
import { cancel, cancelMany, recheck, resolve, retry, stop } from './controls.js';
import { forget } from './forget.js';
import { ask, askMany } from './intake.js';
import { newJournal } from './new-journal.js';
import { diagnose, listChats, listModels, read } from './pages.js';
import { cleanUp, release } from './port/cleanup.js';
import { dispatchTarget, prepareTarget } from './port/sends.js';
import { settleDispatch } from './port/settle.js';
import { findMarker, takeInventory } from './port/survey.js';
import { ensureTarget, observeTarget, promoteTarget } from './port/targets.js';
import { attentionOf } from './reading/attention.js';
import { acknowledge, readFeed } from './reading/feed.js';
import { show } from './reading/history.js';
import { shouldKeepAwake } from './reading/keep-awake.js';
import { list, similarKeys } from './reading/listing.js';
import { usage } from './reading/usage.js';
import { awaitEnd, readProgress } from './reading/waiting.js';
import { resend } from './resend.js';
import type { Services } from './services.js';
import { steer } from './steer.js';

/** `signal` ends when the caller leaves. It only ever ends a wait. */
export type Handler<Name extends Method> = (
  services: Services,
  params: Params<Name>,
  signal: AbortSignal,
) => Result<Name> | Promise<Result<Name>>;

export function checkProtocol({ protocol, build }: Params<'hello'>): void {
  if (protocol === PROTOCOL_VERSION) return;
  const theirs = `Build ${build} speaks protocol ${protocol}`;
  throw new TabtetherError('version_mismatch', `${theirs}; the broker (${BUILD}) speaks ${PROTOCOL_VERSION}.`);
}

function setPaused(pacing: Pacing, paused: boolean): { paused: boolean } {
  pacing.setPaused(paused);
  return { paused };
}

export const CLIENT_METHODS: { [Name in Method]: Handler<Name> } = {
  hello(_, params) {
    checkProtocol(params);
    return { protocol: PROTOCOL_VERSION, build: BUILD };
  },
  health: () => ({ status: 'ready' }),
  status: (services) => ({
    brokerPid: process.pid,
    build: BUILD,
    configError: services.settings.check(),
    paused: services.pacing.isPaused,
    providers: services.registry.describe(),
    loads: [...new Set(services.registry.known().map(accountOf))].map((account) =>
      services.targets.budget.describe(account),
    ),
    turns: services.journal.turns.counts(),
    attention: attentionOf(services),
    keepAwake: shouldKeepAwake(services),
    defaults: services.settings.config.defaults,
    cursor: services.journal.events.newestCursor(),
  }),
  shutdown(services) {
    services.shutDown();
    return { brokerPid: process.pid };
  },
  providers({ registry }, { label, forget }) {
    if (label) registry.label(label.id, label.account);
    if (forget !== undefined) registry.forget(forget);
    return { providers: registry.describe() };
  },
  pause: ({ pacing }) => setPaused(pacing, true),
  resume: ({ pacing, blocks }) => {
    blocks.liftAll();
    pacing.quotas.liftAll();
    return setPaused(pacing, false);
  },
  usage,
  new_journal: newJournal,
  ask,
  ask_many: askMany,
  resend,
  steer,
  files: listFiles,
  file_read: readFile,
  file_write: async ({ files }, piece) => ({ received: await files.receive(piece) }),
  rename: (services, params) => changeChat(services, 'rename', params),
  archive: (services, params) => changeChat(services, 'archive', params),
  chats: listChats,
  models: listModels,
  similar_keys: similarKeys,
  cancel_many: cancelMany,
  forget,
  wait: awaitEnd,
  progress: readProgress,
  show,
  list,
  batch_progress: ({ journal }, { batch }) => ({ turns: journal.turns.countsInBatch(batch) }),
  cancel,
  stop,
  retry,
  recheck,
  resolve,
  read,
  diagnose,
  events: readFeed,
  acknowledge,
  target_inventory: takeInventory,
  target_ensure: ensureTarget,
  target_find_marker: findMarker,
  target_promote: promoteTarget,
  target_observe: observeTarget,
  target_prepare: prepareTarget,
  target_dispatch: dispatchTarget,
  target_settle: settleDispatch,
  target_cleanup: (services, params) => cleanUp(services, params).then(() => ({})),
  target_release: (services, params) => release(services, params).then(() => ({})),
};
