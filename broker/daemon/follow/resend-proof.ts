import { TabtetherError } from '../../../shared/errors.js';
import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import { hasPageGone } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { isOursToChange } from '../providers/tabs.js';
import type { Targets } from '../targets/targets.js';
import type { Absence } from './absence.js';

const notResendable = (why: string): TabtetherError => new TabtetherError('not_resendable', why);

/** Whether a prompt may be pressed a second time is decided in this file. Each check throws `not_resendable`. */
export class ResendProof {
  private readonly underWay = new Map<string, Promise<void>>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly targets: Targets,
    private readonly progressStore: ProgressStore,
    private readonly absence: Absence,
  ) {}

  /** A proof can load twenty chats, so a caller that repeats its call joins the one under way. */
  prove(turn: TurnRecord, provider: Provider, isSecond = false): Promise<void> {
    const proof =
      this.underWay.get(turn.key) ?? this.check(turn, provider, isSecond).finally(() => this.underWay.delete(turn.key));
    this.underWay.set(turn.key, proof);
    return proof;
  }

  /** The first proof dealt with the tab that pressed Send. A second only reloads the chat. */
  private async check(turn: TurnRecord, provider: Provider, isSecond: boolean): Promise<void> {
    if (!isSecond) await this.endPressingPage(turn);
    const presence = await this.absence.check(turn, provider);
    if (presence.outcome === 'absent') return;
    throw notResendable(presence.outcome === 'cannot_tell' ? presence.why : 'ChatGPT has its prompt after all.');
  }

  /** The page that pressed Send may still post a lost prompt, and its Retry button posts a refused one. */
  private async endPressingPage({ permit, refused }: TurnRecord): Promise<void> {
    if (!permit) throw notResendable('Send was not pressed.');
    const presser = this.registry.connection(permit.providerId);
    if (!presser) {
      const isForgotten = !this.registry.known().some(({ id }) => id === permit.providerId);
      if (!refused && !isForgotten)
        throw notResendable('The browser that sent it is not connected, so its page may still live.');
    } else {
      const page = await this.targets.pageOf(presser, permit);
      const tab = page && presser.tabs.find(({ document }) => document?.documentId === page.documentId);
      // Another turn may be running in that page by now.
      if (tab && isOursToChange(tab) && !tab.document?.isGenerating) await this.targets.pool.close(presser, tab);
      if (!refused && !hasPageGone(presser, permit))
        throw notResendable('The page that sent it is still open, and may yet deliver it. Close its tab first.');
    }
    if (refused) return;
    const goneAt = this.progressStore.notePageGone(permit);
    await this.base.signals.pause(goneAt + this.base.settings.config.timing.confirmMs - performance.now());
  }
}
