import type { VNode } from 'preact';
import type { ProviderInfo } from '../../../shared/wire/status.js';
import { type Connected, useConnected } from '../parts/snapshot.js';
import { UsageSummary } from '../parts/usage.js';
import { clip, count, formatTime } from '../parts/wording.js';

function condition({ connected, signedIn, lastSeenAt }: ProviderInfo): [tone: string, words: string] {
  if (!connected) return ['idle', `Last seen ${formatTime(lastSeenAt)}`];
  if (signedIn === undefined) return ['good', 'Connected'];
  return signedIn ? ['good', 'Signed in'] : ['bad', 'Signed out'];
}

function Browser({ provider, isThisOne }: { provider: ProviderInfo; isThisOne: boolean }): VNode {
  const { id, account, browserProduct, tabs, connected } = provider;
  const isKnown = !!useConnected();
  const [tone, words] = isKnown ? condition(provider) : ['idle', 'Not known'];
  const about = [
    isThisOne && 'This browser',
    account !== id && `Account ${account}`,
    isKnown && connected && count(tabs, 'ChatGPT tab'),
  ];
  return (
    <li>
      <div class="words">
        <strong>{clip(browserProduct, 80)}</strong>
        <p class="muted">{about.filter(Boolean).join(' · ')}</p>
      </div>
      <span class="link-state" data-tone={tone}>
        {words}
      </span>
    </li>
  );
}

/** Stands where a turn's details go while none is selected. */
export function Overview({ known: { status, providerId } }: { known: Connected }): VNode {
  return (
    <section class="card overview" aria-label="Browsers">
      <div class="empty">
        <h3>No turn is selected</h3>
        <p>Select one for its timeline, prompt and answer.</p>
      </div>
      <UsageSummary status={status} />
      <h2>Browsers</h2>
      <ul>
        {status.providers.map((provider) => (
          <Browser key={provider.id} provider={provider} isThisOne={provider.id === providerId} />
        ))}
      </ul>
    </section>
  );
}
