import { TabtetherError } from '../../../shared/errors.js';
import type { Binding } from '../providers/binding.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { fenceOf } from '../sends/fence.js';
import type { Sends } from '../sends/sends.js';
import type { Opening } from '../targets/opener.js';
import { errorOf } from '../turns/wait.js';
import { portOpening } from './port-page.js';
import type { Candidate, Route, RouteParts } from './routes.js';
import type { Scheduler } from './scheduler.js';

/** The target port's `prepare`: reserves a turn's slot in the queue, and types its prompt without sending it. */
export class Preparer {
  constructor(
    private readonly parts: RouteParts,
    private readonly scheduler: Scheduler,
    private readonly sends: Sends,
  ) {}

  /** Throws why the prompt cannot be sent now. */
  async prepare(candidate: Candidate, text: string): Promise<void> {
    const { slots, pacing } = this.parts;
    const { key, request } = candidate;
    try {
      const route = await this.scheduler.reserve(candidate);
      const page = await this.type(candidate, route, text);
      slots.reservations.notePrepared(key, page.documentId);
      // A limit or a pause may have come while the page was loading.
      const wait = pacing.waitIn(route.account, request);
      if (wait && wait.waitingFor !== 'pacing') throw TabtetherError.from(errorOf(wait));
    } catch (error) {
      slots.reservations.free(key);
      throw error;
    }
  }

  private async type(candidate: Candidate, route: Route, text: string): Promise<Binding> {
    const { account, identity } = route;
    const { journal, targets, blocks } = this.parts;
    const { mode, model, effort } = candidate.request;
    const draft = { text, mode, files: [], model, effort, fence: fenceOf(journal, { ...candidate, identity }) };
    const typeIn = (how: Opening): Promise<Binding> =>
      targets.useAny(account, identity, how, (page) => this.sends.prepare(page, identity, draft).then(() => page));
    try {
      const how = await portOpening(targets, candidate, route);
      const page = await typeIn(how);
      if (!page.isStale) return page;
      // The page was spared a load for its draft. It took our text, so that draft was not a person's.
      return await typeIn({ ...how, purpose: { to: 'prove', earlier: targets.freshness.pagesNow() } });
    } catch (error) {
      if (error instanceof TabTrouble) blocks.noteLimit(error, account, model);
      throw error;
    }
  }
}
