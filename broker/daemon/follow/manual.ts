import type { TurnRecord } from '../journal/records.js';
import { TOPICS } from '../signals.js';
import { Binding } from '../targets/binding.js';
import type { Parts } from '../turns/parts.js';
import { watchIn } from './search.js';

/** A person sends a manual turn from whichever tab they like, so every document of the account watches for it. */
export class ManualWatch {
  /** By key, the documents that have been told. */
  private readonly told = new Map<string, Set<string>>();

  constructor(private readonly parts: Parts) {
    parts.signals.on(TOPICS.providers, () => this.tellAll());
  }

  note({ key, state, request }: TurnRecord): void {
    if (!request.manual || state !== 'queued') this.told.delete(key);
    else if (!this.told.has(key)) {
      this.told.set(key, new Set());
      queueMicrotask(() => this.tellAll());
    }
  }

  private tellAll(): void {
    const { journal, registry, accounts, log } = this.parts;
    for (const [key, told] of this.told) {
      const account = accounts.nameOf(journal.turns.get(key).owner);
      for (const binding of registry.connected(account).flatMap(Binding.allIn)) {
        if (told.has(binding.documentId)) continue;
        told.add(binding.documentId);
        watchIn(this.parts, key, binding, { stay: true }).catch((error: unknown) => {
          told.delete(binding.documentId);
          log.fault('watching for a manual turn', error);
        });
      }
    }
  }
}
