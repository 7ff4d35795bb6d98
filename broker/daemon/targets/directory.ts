import { randomUUID } from 'node:crypto';
import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Journal } from '../journal/journal.js';
import type { Owner, TargetRecord } from '../journal/records.js';
import { accountOfConversation } from '../turns/conversation-owner.js';

/** Each use of a bootstrap key is a target of its own, so an old handle never leads to a later chat. */
export interface Target extends TargetRecord {
  isReleased?: boolean;
  /** On a key's first use: the id of its newest. */
  newestId?: string;
  /** On a later use, whose own bootstrap key is a made-up one: the caller's. */
  givenKey?: string;
}

/** Where a target's commands go: to its conversation, once a bootstrap key has one. */
export function currentIdentity({ alias, identity }: TargetRecord): Identity {
  return alias ?? identity;
}

/** The durable side of targets: which exist, whose they are, and where each bootstrap key led. */
export class Directory {
  constructor(private readonly journal: Journal) {}

  find(targetId: string): Target | undefined {
    return this.journal.targets.get(targetId);
  }

  get(targetId: string): Target {
    const target = this.find(targetId);
    if (!target) throw new TabtetherError('target_unknown', `No target has the id ${JSON.stringify(targetId)}.`);
    return target;
  }

  /** What a resource key names now. */
  newest(resourceKey: string): Target | undefined {
    const first = this.find(resourceKey);
    return first?.newestId === undefined ? first : this.find(first.newestId);
  }

  /** The identity under which a caller's key is in use. One that was promoted or released begins a new use. */
  use(given: Identity): Identity {
    const last = this.newest(targetIdOf(given));
    if (given.namespace !== 'chatgpt.bootstrap' || !(last?.isPromoted || last?.isReleased)) {
      return last?.identity ?? given;
    }
    const identity = { ...given, bootstrapKey: `${given.bootstrapKey}#${randomUUID()}` };
    this.journal.db.transaction(() => {
      this.save({ identity, owner: last.owner, givenKey: given.bootstrapKey });
      this.save({ ...this.get(targetIdOf(given)), newestId: targetIdOf(identity) });
    });
    return identity;
  }

  release(identity: Identity | undefined): void {
    const target = identity?.namespace === 'chatgpt.bootstrap' ? this.find(targetIdOf(identity)) : undefined;
    if (target && !target.isReleased && !target.isPromoted) this.save({ ...target, isReleased: true });
  }

  /** The conversation, once a bootstrap key has one. */
  resolve(identity: Identity): Identity {
    if (identity.namespace === 'chatgpt.conversation') return identity;
    return this.find(targetIdOf(identity))?.alias ?? identity;
  }

  ownerOf(identity: Identity): Owner | undefined {
    return accountOfConversation(this.journal, identity).owner ?? this.find(targetIdOf(identity))?.owner;
  }

  /** Writes only what is news. */
  record(identity: Identity, owner: Owner): Target {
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

  private save(target: Target): void {
    this.journal.targets.set(targetIdOf(target.identity), target);
  }
}
