import { countUnderWay, type Snapshot } from '../../shared/wire/screens.js';
import { Actions } from './parts/actions.js';
import { Latest } from './parts/latest.js';
import { attentionList, brokerNotices, type Connected, errorNotice, masthead, stateTag } from './parts/pieces.js';
import { type Content, draw, h } from './parts/view.js';
import { clip, describeWait } from './parts/wording.js';
import { call, followSnapshots, request } from './parts/worker.js';

const SHOWN_TURNS = 4;

let snapshot: Snapshot | undefined;
const actions = new Actions(render);
const underWay = new Latest(async () => {
  // Two reads, since a long queue would otherwise hide the older turns that are really running.
  const pages = await Promise.all([
    call('list', { states: ['sending', 'generating'], limit: SHOWN_TURNS }),
    call('list', { states: ['queued'], limit: SHOWN_TURNS }),
  ]);
  return pages.flatMap(({ turns }) => turns).slice(0, SHOWN_TURNS);
}, render);

async function openDashboard(key?: string): Promise<void> {
  await request({ kind: 'open_dashboard', key });
  // Firefox leaves a popup open when a tab comes up behind it.
  window.close();
}

function running({ status }: Connected): Content {
  const count = countUnderWay(status);
  const turns = count > 0 ? (underWay.value ?? []) : [];
  const rows = turns.map((turn) => {
    const label = [
      h('span.preview', { dir: 'auto' }, clip(turn.promptPreview || turn.key, 200)),
      stateTag(turn.state),
      h('span.muted', {}, describeWait(turn) ?? turn.key),
    ];
    return h(
      'li',
      { key: turn.key },
      actions.button(turn.key, label, () => openDashboard(turn.key), '.running'),
    );
  });
  return h(
    'section.under-way',
    {},
    h('h2', {}, count > 0 ? `Under way (${count})` : 'Under way'),
    errorNotice(underWay.error),
    count === 0 ? h('p.muted', {}, 'Nothing is running.') : h('ul', {}, rows),
    turns.length > 0 && count > turns.length && h('p.muted', {}, `and ${count - turns.length} more`),
  );
}

function render(): void {
  const attention = snapshot?.connected && attentionList(snapshot, actions);
  draw(document.body, [
    masthead(snapshot, actions),
    h(
      'main',
      {},
      errorNotice(actions.error),
      brokerNotices(snapshot),
      attention && h('section.needs-you', {}, h('h2', {}, 'Needs you'), attention),
      snapshot?.connected && running(snapshot),
    ),
    h(
      'footer',
      {},
      actions.button('open dashboard', 'Open dashboard', () => openDashboard(), '.primary'),
    ),
  ]);
}

render();
followSnapshots('popup', (next) => {
  snapshot = next;
  if (next.connected && countUnderWay(next.status) > 0) void underWay.refresh();
  render();
});
