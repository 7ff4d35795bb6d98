import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Pacing } from '../blocks/pacing.js';
import type { Artifacts } from '../chores/artifacts.js';
import type { Chores } from '../chores/chores.js';
import type { Evidence } from '../follow/evidence.js';
import type { Readers } from '../follow/readers.js';
import type { ResendProof } from '../follow/resend-proof.js';
import type { Search } from '../follow/search.js';
import type { ProgressStore } from '../live/progress.js';
import type { Slots } from '../live/slots.js';
import type { Accounts } from '../providers/accounts.js';
import type { Registry } from '../providers/registry.js';
import type { Preparer } from '../queue/preparer.js';
import type { Sends } from '../sends/sends.js';
import type { Targets } from '../targets/targets.js';
import type { Views } from './reading/views.js';

/** All that the socket's methods can call on. Each file of methods picks the few that it uses. */
export interface Services extends Base {
  registry: Registry;
  accounts: Accounts;
  targets: Targets;
  sends: Sends;
  progressStore: ProgressStore;
  evidence: Evidence;
  search: Search;
  pacing: Pacing;
  slots: Slots;
  blocks: Blocks;
  readers: Readers;
  preparer: Preparer;
  resendProof: ResendProof;
  artifacts: Artifacts;
  chores: Chores;
  views: Views;
  shutDown(): void;
}
