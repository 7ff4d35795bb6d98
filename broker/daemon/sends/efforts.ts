import type { EffortChange } from '../../../shared/wire/provider/command-parts.js';
import type { Journal } from '../journal/journal.js';

/** ChatGPT keeps the last effort for later turns. This remembers what it was before tabtether chose one. */
export class Efforts {
  constructor(private readonly journal: Journal) {}

  note(account: string, { usual, ours }: EffortChange): void {
    const before = this.journal.efforts.get(account);
    this.journal.efforts.set(account, { usual: before?.ours === usual ? before.usual : usual, ours });
  }

  /** A page that was loaded after the effort was put back shows a person's own choice. */
  toUndo(account: string, loadedAt = 0): EffortChange | undefined {
    const record = this.journal.efforts.get(account);
    if (!record?.usual || !record.ours || record.usual === record.ours || loadedAt > (record.undoneAt ?? Infinity))
      return undefined;
    return { usual: record.usual, ours: record.ours };
  }

  noteUndone(account: string): void {
    const record = this.journal.efforts.get(account);
    if (record && !record.undoneAt) this.journal.efforts.set(account, { ...record, undoneAt: Date.now() });
  }
}
