import { TabtetherError } from '../../../shared/errors.js';
import type { Owner } from '../journal/records.js';
import { accountOf, type Registry } from './registry.js';

/** Long enough for a worker to restart, so that its account is not overlooked meanwhile. */
export const RETURN_GRACE_MS = 2500;

/** Decides whose a request is. Nothing ever crosses from one account to another. */
export class Accounts {
  constructor(private readonly registry: Registry) {}

  /** The owner's account today. Absent if it has none, or was tied only to a provider that is now forgotten. */
  nameOf(owner: Owner | undefined): string | undefined {
    if (!owner?.providerId) return owner?.account;
    const provider = this.registry.known().find(({ id }) => id === owner.providerId);
    if (provider) return accountOf(provider);
    return this.registry.known(owner.account).length > 0 ? owner.account : undefined;
  }

  /** The named account, else the one that has the conversation, else the only one. Absent while there is none. */
  async choose(named: string | undefined, earlier?: Owner): Promise<Owner | undefined> {
    if (named !== undefined) {
      const [provider] = this.registry.known(named);
      if (provider) return { account: named, providerId: provider.label ? undefined : provider.id };
      const others = this.names('known').join(', ') || 'none';
      throw new TabtetherError('account_unknown', `No provider has the account ${named}. Known accounts: ${others}.`);
    }
    if (this.nameOf(earlier) !== undefined) return earlier;
    if (this.names('known').length > 1) await this.registry.awaitReturns(RETURN_GRACE_MS);
    const sole = this.soleConnected();
    if (!sole) refuseSeveral(this.names('known'));
    return sole;
  }

  /** Throws if several accounts are connected. */
  soleConnected(): Owner | undefined {
    refuseSeveral(this.names('connected'));
    const [provider] = this.registry.connected();
    return provider && this.ownerFor(provider.id);
  }

  ownerFor(providerId: string): Owner {
    return { account: this.registry.accountOfProvider(providerId), providerId };
  }

  private names(which: 'known' | 'connected'): string[] {
    return [...new Set(this.registry[which]().map(({ id }) => this.registry.accountOfProvider(id)))].sort();
  }
}

function refuseSeveral(names: string[]): void {
  if (names.length < 2) return;
  throw new TabtetherError('account_ambiguous', `The request fits several accounts: ${names.join(', ')}.`);
}
