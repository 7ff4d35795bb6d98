import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import { Binding } from '../providers/binding.js';
import type { Registry } from '../providers/registry.js';
import { TOPICS } from '../signals.js';
import type { Search } from './search.js';

/** A person sends a manual turn from whichever tab they like, so every document of the account watches for it. */
export class ManualWatch {
  /** By key, the documents that have been told. */
  private readonly told = new Map<string, Set<string>>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly search: Search,
  ) {
    base.journal.turns.unsettled().forEach(this.note, this);
    base.journal.turns.onChange((turn) => this.note(turn));
    base.signals.on(TOPICS.providers, () => this.tellAll());
  }

  private note({ key, state, request }: TurnRecord): void {
    if (!request.manual || state !== 'queued') this.told.delete(key);
    else if (!this.told.has(key)) {
      this.told.set(key, new Set());
      queueMicrotask(() => this.tellAll());
    }
  }

  private tellAll(): void {
    const { journal, log } = this.base;
    for (const [key, told] of this.told) {
      const account = this.accounts.nameOf(journal.turns.get(key).owner);
      for (const binding of this.registry.connected(account).flatMap(Binding.allIn)) {
        if (told.has(binding.documentId)) continue;
        told.add(binding.documentId);
        this.search.watchIn(key, binding, { stay: true }).catch((error: unknown) => {
          told.delete(binding.documentId);
          log.fault('watching for a manual turn', error);
        });
      }
    }
  }
}
