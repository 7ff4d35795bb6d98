import { localTabOf, type Snapshot } from '../../../shared/wire/screens.js';
import type { Attention } from '../../../shared/wire/status.js';
import type { TurnState } from '../../../shared/wire/turn.js';
import type { Actions } from './actions.js';
import { type Content, h, type View } from './view.js';
import { clip, STATE_NAMES } from './wording.js';
import { call, request } from './worker.js';

export type Connected = Extract<Snapshot, { connected: true }>;

/** Advice names commands between backticks. */
export function advice(fix: string): Content {
  return clip(fix)
    .split('`')
    .map((part, index) => (index % 2 === 1 ? h('code', {}, part) : part));
}

export function notice(tone: 'bad' | 'warn' | 'info', title: string, text?: Content, ...buttons: Content[]): View {
  return h(
    `div.notice.${tone}`,
    { role: tone === 'bad' ? 'alert' : undefined },
    h('div.words', {}, h('strong', {}, clip(title)), text && h('p', {}, text)),
    buttons.some(Boolean) && h('div.buttons', {}, buttons),
  );
}

export function errorNotice(error: { message: string; fix: string } | undefined): Content {
  return error && notice('bad', error.message, advice(error.fix));
}

export function stateTag(state: TurnState): View {
  return h('span.tag', { 'data-state': state }, STATE_NAMES[state]);
}

function pauseSwitch(paused: boolean, actions: Actions): View {
  const onclick = () => void actions.run('pause', () => call(paused ? 'resume' : 'pause', {}));
  return h(
    'button.switch',
    { type: 'button', role: 'switch', 'aria-checked': paused, onclick },
    'Pause sending',
    h('span.track'),
  );
}

export function masthead(snapshot: Snapshot | undefined, actions: Actions): View {
  const [tone, words] = snapshot?.connected
    ? ['good', 'Connected']
    : snapshot?.problem
      ? ['bad', 'Not connected']
      : ['idle', 'Connecting…'];
  return h(
    'header.masthead',
    {},
    h('img', { src: 'icon.svg', alt: '', width: 26, height: 26 }),
    h('h1', {}, 'tabtether'),
    h('span.link-state', { role: 'status', 'data-tone': tone }, words),
    snapshot?.connected && pauseSwitch(snapshot.status.paused, actions),
  );
}

/** What keeps the broker as a whole from working as usual. */
export function brokerNotices(snapshot: Snapshot | undefined): Content {
  if (!snapshot?.connected) return errorNotice(snapshot?.problem);
  const { configError, paused } = snapshot.status;
  return [
    errorNotice(configError),
    paused && notice('info', 'Sending is paused.', 'New turns wait in the queue. Answers under way still finish.'),
  ];
}

export function attentionList({ status, providerId }: Connected, actions: Actions): Content {
  const item = (attention: Attention): View => {
    const { code, key, conversationUrl } = attention;
    const id = JSON.stringify([code, key, attention.providerId, attention.tabId]);
    const isUnknown = code === 'delivery_unknown';
    const hasTab = localTabOf(attention, providerId) !== undefined;
    const open = () => request({ kind: 'open_attention', attention });
    const review = () => request({ kind: 'open_dashboard', key });
    return h(
      'li',
      { key: id },
      notice(
        'warn',
        attention.message,
        isUnknown && key
          ? ['Do not resend ', h('code', {}, clip(key, 80)), ' before you review it.']
          : advice(attention.fix),
        (hasTab || !!conversationUrl) && actions.button(`open ${id}`, hasTab ? 'Show tab' : 'Open conversation', open),
        key && actions.button(`review ${id}`, 'Review', review),
      ),
    );
  };
  return status.attention.length > 0 && h('ul.attention', { 'aria-label': 'Needs you' }, status.attention.map(item));
}
