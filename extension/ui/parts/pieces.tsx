import type { ComponentChildren, VNode } from 'preact';
import { localTabOf, type Snapshot } from '../../../shared/wire/screens.js';
import type { Attention } from '../../../shared/wire/status.js';
import type { TurnState } from '../../../shared/wire/turn.js';
import type { Actions } from './actions.js';
import { clip, STATE_NAMES } from './wording.js';
import { call, request } from './worker.js';

export type Connected = Extract<Snapshot, { connected: true }>;

/** Advice names commands between backticks. */
export function advice(fix: string): ComponentChildren {
  return clip(fix)
    .split('`')
    .map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part));
}

export function notice(
  tone: 'bad' | 'warn' | 'info',
  title: string,
  text?: ComponentChildren,
  ...buttons: ComponentChildren[]
): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <div class="words">
        <strong>{clip(title)}</strong>
        {text && <p>{text}</p>}
      </div>
      {buttons.some(Boolean) && <div class="buttons">{buttons}</div>}
    </div>
  );
}

export function errorNotice(error: { message: string; fix: string } | undefined): ComponentChildren {
  return error && notice('bad', error.message, advice(error.fix));
}

export function stateTag(state: TurnState): VNode {
  return (
    <span class="tag" data-state={state}>
      {STATE_NAMES[state]}
    </span>
  );
}

function pauseSwitch(paused: boolean, actions: Actions): VNode {
  const onClick = () => void actions.run('pause', () => call(paused ? 'resume' : 'pause', {}));
  return (
    <button class="switch" type="button" role="switch" aria-checked={paused} onClick={onClick}>
      Pause sending
      <span class="track" />
    </button>
  );
}

export function masthead(snapshot: Snapshot | undefined, actions: Actions): VNode {
  const [tone, words] = snapshot?.connected
    ? ['good', 'Connected']
    : snapshot?.problem
      ? ['bad', 'Not connected']
      : ['idle', 'Connecting…'];
  return (
    <header class="masthead">
      <img src="icon.svg" alt="" width={26} height={26} />
      <h1>tabtether</h1>
      <span class="link-state" role="status" data-tone={tone}>
        {words}
      </span>
      {snapshot?.connected && pauseSwitch(snapshot.status.paused, actions)}
    </header>
  );
}

/** What keeps the broker as a whole from working as usual. */
export function brokerNotices(snapshot: Snapshot | undefined): ComponentChildren {
  if (!snapshot?.connected) return errorNotice(snapshot?.problem);
  const { configError, paused } = snapshot.status;
  return [
    errorNotice(configError),
    paused && notice('info', 'Sending is paused.', 'New turns wait in the queue. Answers under way still finish.'),
  ];
}

export function attentionList({ status, providerId }: Connected, actions: Actions): ComponentChildren {
  const item = (attention: Attention): VNode => {
    const { code, key, conversationUrl } = attention;
    const id = JSON.stringify([code, key, attention.providerId, attention.tabId]);
    const isUnknown = code === 'delivery_unknown';
    const hasTab = localTabOf(attention, providerId) !== undefined;
    const open = () => request({ kind: 'open_attention', attention });
    const review = () => request({ kind: 'open_dashboard', key });
    return (
      <li key={id}>
        {notice(
          'warn',
          attention.message,
          isUnknown && key
            ? ['Do not resend ', <code>{clip(key, 80)}</code>, ' before you review it.']
            : advice(attention.fix),
          (hasTab || !!conversationUrl) &&
            actions.button(`open ${id}`, hasTab ? 'Show tab' : 'Open conversation', open),
          key && actions.button(`review ${id}`, 'Review', review),
        )}
      </li>
    );
  };
  return (
    status.attention.length > 0 && (
      <ul class="attention" aria-label="Needs you">
        {status.attention.map(item)}
      </ul>
    )
  );
}
