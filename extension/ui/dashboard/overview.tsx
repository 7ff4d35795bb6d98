import type { VNode } from 'preact';
import type { ProviderInfo } from '../../../shared/wire/status.js';
import type { Connected } from '../parts/pieces.js';
import { clip, formatTime } from '../parts/wording.js';

function condition({ connected, signedIn, lastSeenAt }: ProviderInfo): [tone: string, words: string] {
  if (!connected) return ['idle', `Last seen ${formatTime(lastSeenAt)}`];
  if (signedIn === undefined) return ['good', 'Connected'];
  return signedIn ? ['good', 'Signed in'] : ['bad', 'Signed out'];
}

/** Stands where a turn's details go while none is selected. */
export function overview({ status, providerId }: Connected): VNode {
  const item = (provider: ProviderInfo) => {
    const { id, account, browserProduct, tabs } = provider;
    const [tone, words] = condition(provider);
    const about = [
      id === providerId && 'This browser',
      account !== id && `Account ${account}`,
      provider.connected && `${tabs} ChatGPT ${tabs === 1 ? 'tab' : 'tabs'}`,
    ];
    return (
      <li key={id}>
        <div class="words">
          <strong>{clip(browserProduct, 80)}</strong>
          <p class="muted">{about.filter(Boolean).join(' · ')}</p>
        </div>
        <span class="link-state" data-tone={tone}>
          {words}
        </span>
      </li>
    );
  };
  return (
    <section class="card overview" aria-label="Browsers">
      <div class="empty">
        <h3>No turn is selected</h3>
        <p>Select one for its timeline, prompt and answer.</p>
      </div>
      <h2>Browsers</h2>
      <ul>{status.providers.map(item)}</ul>
    </section>
  );
}
