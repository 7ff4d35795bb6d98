import type { ComponentChildren, VNode } from 'preact';
import { type Actions, onSingleClick } from './actions.js';
import { ErrorNotice, Notice } from './notice.js';
import { useSnapshot } from './snapshot.js';
import { call } from './worker.js';

function PauseSwitch({ paused, actions }: { paused: boolean; actions: Actions }): VNode {
  const onClick = onSingleClick(() => actions.run('pause', () => call(paused ? 'resume' : 'pause', {})));
  return (
    <button class="switch" type="button" role="switch" aria-checked={paused} onClick={onClick}>
      Pause sending
      <span class="track" />
    </button>
  );
}

export function Masthead({ actions }: { actions: Actions }): VNode {
  const snapshot = useSnapshot();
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
      {snapshot?.connected && <PauseSwitch paused={snapshot.status.paused} actions={actions} />}
    </header>
  );
}

/** What keeps the broker as a whole from working as usual. */
export function BrokerNotice(): ComponentChildren {
  const snapshot = useSnapshot();
  if (!snapshot?.connected) return <ErrorNotice error={snapshot?.problem} />;
  return (
    snapshot.status.paused && (
      <Notice tone="info" title="Sending is paused.">
        New turns wait in the queue. Answers under way still finish.
      </Notice>
    )
  );
}
