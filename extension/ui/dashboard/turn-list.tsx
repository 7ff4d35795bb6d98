import type { ComponentChildren, VNode } from 'preact';
import type { Result } from '../../../shared/wire/methods.js';
import type { Status } from '../../../shared/wire/status.js';
import { TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';
import type { Latest } from '../parts/latest.js';
import { errorNotice, stateTag } from '../parts/pieces.js';
import { clip, describeWait, formatDuration, formatTime, STATE_NAMES } from '../parts/wording.js';
import { stackedBar } from './bars.js';
import { lengthOf, spansOf } from './phases.js';
import { linkTo, type Route } from './route.js';

export const PAGE_SIZE = 25;
type Page = Result<'list'>;

export function stateFilter(route: Route, counts: Status['turns']): VNode {
  const link = (state: TurnState | undefined, count: number) => (
    <a href={linkTo({ state, pages: [] })} aria-current={route.state === state} data-state={state}>
      {state ? STATE_NAMES[state] : 'All'} <span class="count">{count.toLocaleString()}</span>
    </a>
  );
  const total = TURN_STATES.reduce((sum, state) => sum + counts[state], 0);
  return (
    <nav class="filter" aria-label="Turns by state">
      {link(undefined, total)}
      {TURN_STATES.map((state) => link(state, counts[state]))}
    </nav>
  );
}

function row(turn: Page['turns'][number], route: Route): VNode {
  const spans = spansOf(turn);
  return (
    <li key={turn.key}>
      <a class="row" href={linkTo({ ...route, turn: turn.key })} aria-current={route.turn === turn.key}>
        <span class="preview" dir="auto">
          {clip(turn.promptPreview, 200) || 'No prompt is stored'}
        </span>
        {stateTag(turn.state)}
        <span class="about">
          {describeWait(turn) ?? formatTime(turn.createdAt)}
          {' · '}
          <bdi>{turn.key}</bdi>
        </span>
        <span class="took">
          {stackedBar(spans)}
          <span class="figure">{formatDuration(lengthOf(spans))}</span>
        </span>
      </a>
    </li>
  );
}

function stepWithArrows(event: KeyboardEvent): void {
  const item = (event.target as Element).closest('li');
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  (event.key === 'ArrowDown' ? item?.nextElementSibling : item?.previousElementSibling)?.querySelector('a')?.focus();
}

function empty({ state, pages }: Route): VNode {
  if (pages.length > 0)
    return (
      <div class="empty">
        <h3>No older turns</h3>
      </div>
    );
  if (state)
    return (
      <div class="empty">
        <h3>{`No turn is in the state “${STATE_NAMES[state]}”`}</h3>
      </div>
    );
  return (
    <div class="empty">
      <h3>No turns yet</h3>
      <p>Ask something from a terminal, and it shows up here.</p>
      <code>tabtether ask "Say hello"</code>
    </div>
  );
}

function pager(route: Route, page: Page | undefined): ComponentChildren {
  const last = page?.more ? page.turns.at(-1) : undefined;
  if (route.pages.length === 0 && !last) return undefined;
  const link = (label: string, pages: string[] | undefined) => (
    <a class="button" href={linkTo({ ...route, pages: pages ?? route.pages })} aria-disabled={!pages}>
      {label}
    </a>
  );
  return (
    <nav class="pager" aria-label="Pages">
      {link('Newer', route.pages.length > 0 ? route.pages.slice(0, -1) : undefined)}
      <span class="muted">{`Page ${route.pages.length + 1}`}</span>
      {link('Older', last && [...route.pages, last.key])}
    </nav>
  );
}

export function turnList(route: Route, { value: page, error }: Latest<Page>): VNode {
  const rows = page?.turns.map((turn) => row(turn, route));
  // A new key gives another page a new element, scrolled to its top.
  const key = linkTo({ ...route, turn: undefined });
  return (
    <section class="card turns" aria-label="Turns">
      {errorNotice(error)}
      {rows &&
        (rows.length > 0 ? (
          <ul key={key} onKeyDown={stepWithArrows}>
            {rows}
          </ul>
        ) : (
          empty(route)
        ))}
      {pager(route, page)}
    </section>
  );
}
