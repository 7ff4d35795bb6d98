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
    if (named === undefined && this.nameOf(earlier) === undefined) await this.awaitAll();
    return this.chooseNow(named, earlier);
  }

  async awaitAll(): Promise<void> {
    if (this.namesOf(this.registry.known()).length > 1) await this.registry.awaitReturns(RETURN_GRACE_MS);
  }

  chooseNow(named: string | undefined, earlier?: Owner): Owner | undefined {
    const known = this.registry.known();
    if (named !== undefined) {
      const [provider] = this.registry.known(named);
      if (provider) return { account: named, providerId: provider.label ? undefined : provider.id };
      const others = this.namesOf(known).join(', ') || 'none';
      throw new TabtetherError('account_unknown', `No provider has the account ${named}. Known accounts: ${others}.`);
    }
    if (this.nameOf(earlier) !== undefined) return earlier;
    // A label says that the account is in use, though its browser is closed. A profile without one may be long gone.
    refuseSeveral(this.namesOf(known.filter(({ id, label }) => label || this.registry.connection(id))));
    const sole = this.soleConnected();
    if (!sole) refuseSeveral(this.namesOf(known));
    return sole;
  }

  /** The ChatGPT account that a request for this owner is meant for, as far as any page has shown. */
  fingerprintOf(owner: Owner | undefined): string | undefined {
    const providers = this.registry.known(this.nameOf(owner));
    const shown = new Set(providers.flatMap(({ fingerprint }) => fingerprint ?? []));
    if (shown.size === 1) return [...shown][0];
    return owner?.providerId === undefined ? undefined : this.registry.fingerprintOf(owner.providerId);
  }

  /** For a turn whose provider is forgotten: the account that is signed in as it was. */
  withFingerprint(fingerprint: string | undefined): string | undefined {
    const provider = this.registry.known().find((one) => fingerprint !== undefined && one.fingerprint === fingerprint);
    return provider && accountOf(provider);
  }

  /** Throws if several accounts are connected. */
  soleConnected(): Owner | undefined {
    refuseSeveral(this.namesOf(this.registry.connected()));
    const [provider] = this.registry.connected();
    return provider && this.ownerFor(provider.id);
  }

  ownerFor(providerId: string): Owner {
    return { account: this.registry.accountOfProvider(providerId), providerId };
  }

  private namesOf(providers: { id: string }[]): string[] {
    return [...new Set(providers.map(({ id }) => this.registry.accountOfProvider(id)))].sort();
  }
}

function refuseSeveral(names: string[]): void {
  if (names.length < 2) return;
  throw new TabtetherError('account_ambiguous', `The request fits several accounts: ${names.join(', ')}.`);
}
