import type { Identity } from '../../../shared/wire/identity.js';
import { backoff } from '../backoff.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import type { Registry } from '../providers/registry.js';
import type { Sends } from '../sends/sends.js';
import { TOPICS } from '../signals.js';
import type { Targets } from '../targets/targets.js';

const BOOTSTRAP_KEY = 'tabtether.draft';
/** In units of `retryMs`: how long a fresh page may take to show a saved draft, and the longest pause between tries. */
const RESTORE_WAIT = 1;
const LONGEST_PAUSE = 150;

/** Puts a person's draft back into a new chat, once the new chats that it was in the way of have been sent. */
export class ParkedDrafts {
  private readonly running = new Set<string>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly targets: Targets,
    private readonly sends: Sends,
    private readonly blocks: Blocks,
    private readonly progressStore: ProgressStore,
  ) {
    base.journal.turns.onChange(({ draftStashed }) => draftStashed && this.startAll());
    this.startAll();
  }

  private startAll(): void {
    for (const [providerId] of this.base.journal.parkedDrafts.entries()) {
      if (this.running.has(providerId)) continue;
      this.running.add(providerId);
      void this.persist(providerId).finally(() => this.running.delete(providerId));
    }
  }

  private async persist(providerId: string): Promise<void> {
    const { journal, signals, settings, log } = this.base;
    for (let tries = 0; journal.parkedDrafts.get(providerId); tries++) {
      // A batch's next turn is queued, or starts, a moment after the last.
      await signals.pause(backoff(1, tries, LONGEST_PAUSE) * settings.config.timing.retryMs);
      await signals.until([TOPICS.queue, TOPICS.providers], () => this.isFree(providerId));
      await this.putBack(providerId).catch((error: unknown) => log.fault('putting a draft back', error));
    }
  }

  /** A new chat that is about to be typed would only take the draft out again. */
  private isFree(providerId: string): boolean {
    const isAboutToType = (turn: TurnRecord): boolean => {
      const { waitingFor = 'pacing' } = this.progressStore.find(turn.key)?.wait ?? {};
      const isNext = turn.state === 'sending' || (turn.state === 'queued' && waitingFor === 'pacing');
      return isNext && turn.identity?.namespace === 'chatgpt.bootstrap';
    };
    if (!this.registry.connection(providerId) || this.base.journal.turns.unsettled().some(isAboutToType)) return false;
    return !this.blocks.ofSignIn(providerId) && !this.blocks.waitToLoad(this.registry.accountOfProvider(providerId));
  }

  /** A newer draft that the person has begun meanwhile stays. The parked one is then only in the journal. */
  private async putBack(providerId: string): Promise<void> {
    const { journal, signals, settings } = this.base;
    const [provider, parked] = [this.registry.connection(providerId), journal.parkedDrafts.get(providerId)];
    if (!provider || !parked) return;
    const turn = journal.turns.get(parked.key);
    const text = journal.texts.get(turn, 'stashed')?.at(-1);
    const identity: Identity = {
      namespace: 'chatgpt.bootstrap',
      bootstrapKey: BOOTSTRAP_KEY,
      projectUrl: parked.projectUrl,
    };
    const isThisAccount = !this.registry.contradicts(providerId, turn.fingerprint);
    const purpose = { to: 'prove', earlier: this.targets.freshness.pagesNow() } as const;
    if (text === undefined || !isThisAccount) return journal.parkedDrafts.delete(providerId);
    await this.targets.use(
      provider,
      identity,
      { need: 'write', create: true, ownedOnly: true, unused: true, purpose },
      async (page) => {
        const timeoutMs = settings.config.timing.retryMs * RESTORE_WAIT;
        await signals.until([TOPICS.providers], () => page.tab?.document?.hasDraft, { timeoutMs });
        await this.sends.inTurn(page, identity, async () => {
          if (!this.isFree(providerId) || journal.parkedDrafts.get(providerId)?.key !== parked.key) return;
          const { isWritten } = await page.run({ kind: 'put_draft', text });
          journal.db.transaction(() => {
            journal.parkedDrafts.delete(providerId);
            if (isWritten) journal.events.append({ type: 'draft_restored' }, turn);
          });
        });
      },
    );
  }
}
