import { type ComponentChildren, render } from 'preact';
import { countUnderWay, type Snapshot } from '../../shared/wire/screens.js';
import { OpenTurn } from './dashboard/open-turn.js';
import { overview } from './dashboard/overview.js';
import { linkTo, type Route, readRoute } from './dashboard/route.js';
import { turnDetail } from './dashboard/turn-detail.js';
import { PAGE_SIZE, stateFilter, turnList } from './dashboard/turn-list.js';
import { Actions } from './parts/actions.js';
import { Latest } from './parts/latest.js';
import { attentionList, brokerNotices, type Connected, errorNotice, masthead } from './parts/pieces.js';
import { call, followSnapshots } from './parts/worker.js';

let snapshot: Snapshot | undefined;
/** Stays on screen while the broker restarts, with whatever the person was typing. */
let lastConnected: Connected | undefined;
let route = readRoute();
let list = listFor(route);
let open = openFor(route);
let tick: ReturnType<typeof setTimeout> | undefined;
const actions = new Actions(draw);

function listFor({ state, pages }: Route) {
  return new Latest(() => call('list', { states: state && [state], before: pages.at(-1), limit: PAGE_SIZE }), draw);
}

function openFor({ turn }: Route): OpenTurn | undefined {
  return turn === undefined ? undefined : new OpenTurn(turn, draw);
}

function panes(): ComponentChildren {
  if (!lastConnected) {
    const words = 'Turns show here as soon as the extension reaches the broker.';
    return (
      snapshot && (
        <div class="card empty">
          <h2>Waiting for the broker</h2>
          <p>{words}</p>
        </div>
      )
    );
  }
  return [
    stateFilter(route, lastConnected.status.turns),
    <div class="panes">
      {turnList(route, list)}
      {open ? turnDetail(open, route) : overview(lastConnected)}
    </div>,
  ];
}

function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

function draw(): void {
  const focused = document.activeElement;
  const wasInDetail = focused?.closest('.detail');
  render(
    <>
      {masthead(snapshot, actions)}
      <main>
        <div class="notices">
          {errorNotice(actions.error)}
          {brokerNotices(snapshot)}
          {snapshot?.connected && attentionList(snapshot, actions)}
        </div>
        {panes()}
      </main>
    </>,
    document.body,
  );
  // When a button goes with its state, the keyboard stays with the turn rather than falling to the top of the page.
  if (wasInDetail?.isConnected && !focused?.isConnected) focus('.detail h2');

  clearTimeout(tick);
  const areBarsGrowing = snapshot?.connected && countUnderWay(snapshot.status) > 0 && !document.hidden;
  if (areBarsGrowing) tick = setTimeout(draw, 1000);
}

function reread(changedKeys?: string[]): void {
  if (!snapshot?.connected || document.hidden) return;
  void list.refresh();
  if (open && (changedKeys?.includes(open.key) ?? true)) void open.report.refresh();
}

function navigate(): void {
  const before = route;
  route = readRoute();
  const isOtherList = linkTo({ ...route, turn: undefined }) !== linkTo({ ...before, turn: undefined });
  const isOtherTurn = route.turn !== before.turn;
  if (isOtherList) list = listFor(route);
  if (isOtherTurn) {
    open?.close();
    open = openFor(route);
  }
  const closedRow = document.querySelector<HTMLElement>('.row[aria-current=true]');
  reread();
  draw();
  if (isOtherTurn && open) focus('.detail h2');
  else if (isOtherTurn && !isOtherList) closedRow?.focus();
}

addEventListener('hashchange', navigate);
addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.key === 'Escape' && open && !isTyping) location.hash = linkTo({ ...route, turn: undefined });
});
document.addEventListener('visibilitychange', () => reread());
draw();
followSnapshots('dashboard', (next) => {
  snapshot = next;
  if (next.connected) {
    lastConnected = next;
    reread(next.changedKeys);
  }
  draw();
});
