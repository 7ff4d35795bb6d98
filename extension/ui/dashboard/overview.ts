import type { ProviderInfo } from '../../../shared/wire/status.js';
import type { Connected } from '../parts/pieces.js';
import { h, type View } from '../parts/view.js';
import { clip, formatTime } from '../parts/wording.js';

function condition({ connected, signedIn, lastSeenAt }: ProviderInfo): [tone: string, words: string] {
  if (!connected) return ['idle', `Last seen ${formatTime(lastSeenAt)}`];
  if (signedIn === undefined) return ['good', 'Connected'];
  return signedIn ? ['good', 'Signed in'] : ['bad', 'Signed out'];
}

/** Stands where a turn's details go while none is selected. */
export function overview({ status, providerId }: Connected): View {
  const item = (provider: ProviderInfo) => {
    const { id, account, browserProduct, tabs } = provider;
    const [tone, words] = condition(provider);
    const about = [
      id === providerId && 'This browser',
      account !== id && `Account ${account}`,
      provider.connected && `${tabs} ChatGPT ${tabs === 1 ? 'tab' : 'tabs'}`,
    ];
    return h(
      'li',
      { key: id },
      h(
        'div.words',
        {},
        h('strong', {}, clip(browserProduct, 80)),
        h('p.muted', {}, about.filter(Boolean).join(' · ')),
      ),
      h('span.link-state', { 'data-tone': tone }, words),
    );
  };
  return h(
    'section.card.overview',
    { 'aria-label': 'Browsers' },
    h(
      'div.empty',
      {},
      h('h3', {}, 'No turn is selected'),
      h('p', {}, 'Select one for its timeline, prompt and answer.'),
    ),
    h('h2', {}, 'Browsers'),
    h('ul', {}, status.providers.map(item)),
  );
}
