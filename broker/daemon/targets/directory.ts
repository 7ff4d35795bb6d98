import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Journal } from '../journal/journal.js';
import type { Owner, TargetRecord } from '../journal/records.js';

/** Where a target's commands go: to its conversation, once a bootstrap key has one. */
export function currentIdentity({ alias, identity }: TargetRecord): Identity {
  return alias ?? identity;
}

/** The durable side of targets: which exist, whose they are, and where each bootstrap key led. */
export class Directory {
  constructor(private readonly journal: Journal) {}

  find(targetId: string): TargetRecord | undefined {
    return this.journal.targets.get(targetId);
  }

  get(targetId: string): TargetRecord {
    const target = this.find(targetId);
    if (!target) throw new TabtetherError('target_unknown', `No target has the id ${JSON.stringify(targetId)}.`);
    return target;
  }

  /** The conversation, once a bootstrap key has one. */
  resolve(identity: Identity): Identity {
    if (identity.namespace === 'chatgpt.conversation') return identity;
    return this.find(targetIdOf(identity))?.alias ?? identity;
  }

  ownerOf(identity: Identity): Owner | undefined {
    const sent =
      identity.namespace === 'chatgpt.conversation'
        ? this.journal.turns.sentIn(identity.conversationId, 'last')
        : undefined;
    // A prompt that never arrived does not show whose the conversation is.
    return (sent?.confirmedAt === undefined ? undefined : sent.owner) ?? this.find(targetIdOf(identity))?.owner;
  }

  /** Writes only what is news. */
  record(identity: Identity, owner: Owner): TargetRecord {
    const known = this.find(targetIdOf(identity));
    if (known?.owner.account === owner.account) return known;
    const target = { identity, ...known, owner };
    this.journal.targets.set(targetIdOf(identity), target);
    return target;
  }

  /** A key that was never handed out as a target needs no alias. */
  link(bootstrap: Identity, alias: Identity, isPromoted = false): void {
    const target = this.find(targetIdOf(bootstrap));
    if (target && !target.isPromoted) this.journal.targets.set(targetIdOf(bootstrap), { ...target, alias, isPromoted });
  }
}
