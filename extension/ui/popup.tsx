import { type ComponentChildren, render } from 'preact';
import { countUnderWay, type Snapshot } from '../../shared/wire/screens.js';
import { Actions } from './parts/actions.js';
import { Latest } from './parts/latest.js';
import { attentionList, brokerNotices, type Connected, errorNotice, masthead, stateTag } from './parts/pieces.js';
import { clip, describeWait } from './parts/wording.js';
import { call, followSnapshots, request } from './parts/worker.js';

const SHOWN_TURNS = 4;

let snapshot: Snapshot | undefined;
const actions = new Actions(draw);
const underWay = new Latest(async () => {
  // Two reads, since a long queue would otherwise hide the older turns that are really running.
  const pages = await Promise.all([
    call('list', { states: ['sending', 'generating'], limit: SHOWN_TURNS }),
    call('list', { states: ['queued'], limit: SHOWN_TURNS }),
  ]);
  return pages.flatMap(({ turns }) => turns).slice(0, SHOWN_TURNS);
}, draw);

async function openDashboard(key?: string): Promise<void> {
  await request({ kind: 'open_dashboard', key });
  // Firefox leaves a popup open when a tab comes up behind it.
  window.close();
}

function running({ status }: Connected): ComponentChildren {
  const count = countUnderWay(status);
  const turns = count > 0 ? (underWay.value ?? []) : [];
  const rows = turns.map((turn) => {
    const label = [
      <span class="preview" dir="auto">
        {clip(turn.promptPreview || turn.key, 200)}
      </span>,
      stateTag(turn.state),
      <span class="muted">{describeWait(turn) ?? turn.key}</span>,
    ];
    return <li key={turn.key}>{actions.button(turn.key, label, () => openDashboard(turn.key), 'running')}</li>;
  });
  return (
    <section class="under-way">
      <h2>{count > 0 ? `Under way (${count})` : 'Under way'}</h2>
      {errorNotice(underWay.error)}
      {count === 0 ? <p class="muted">Nothing is running.</p> : <ul>{rows}</ul>}
      {turns.length > 0 && count > turns.length && <p class="muted">{`and ${count - turns.length} more`}</p>}
    </section>
  );
}

function draw(): void {
  const attention = snapshot?.connected && attentionList(snapshot, actions);
  render(
    <>
      {masthead(snapshot, actions)}
      <main>
        {errorNotice(actions.error)}
        {brokerNotices(snapshot)}
        {attention && (
          <section class="needs-you">
            <h2>Needs you</h2>
            {attention}
          </section>
        )}
        {snapshot?.connected && running(snapshot)}
      </main>
      <footer>{actions.button('open dashboard', 'Open dashboard', () => openDashboard(), 'primary')}</footer>
    </>,
    document.body,
  );
}

draw();
followSnapshots('popup', (next) => {
  snapshot = next;
  if (next.connected && countUnderWay(next.status) > 0) void underWay.refresh();
  draw();
});
