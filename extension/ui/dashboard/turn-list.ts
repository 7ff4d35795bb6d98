import type { Result } from '../../../shared/wire/methods.js';
import type { Status } from '../../../shared/wire/status.js';
import { TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';
import type { Latest } from '../parts/latest.js';
import { errorNotice, stateTag } from '../parts/pieces.js';
import { type Content, h, type View } from '../parts/view.js';
import { clip, describeWait, formatDuration, formatTime, STATE_NAMES } from '../parts/wording.js';
import { stackedBar } from './bars.js';
import { lengthOf, spansOf } from './phases.js';
import { linkTo, type Route } from './route.js';

export const PAGE_SIZE = 25;
type Page = Result<'list'>;

export function stateFilter(route: Route, counts: Status['turns']): View {
  const link = (state: TurnState | undefined, count: number) =>
    h(
      'a',
      { href: linkTo({ state, pages: [] }), 'aria-current': route.state === state, 'data-state': state },
      state ? STATE_NAMES[state] : 'All',
      ' ',
      h('span.count', {}, count.toLocaleString()),
    );
  const total = TURN_STATES.reduce((sum, state) => sum + counts[state], 0);
  return h(
    'nav.filter',
    { 'aria-label': 'Turns by state' },
    link(undefined, total),
    TURN_STATES.map((state) => link(state, counts[state])),
  );
}

function row(turn: Page['turns'][number], route: Route): View {
  const spans = spansOf(turn);
  return h(
    'li',
    { key: turn.key },
    h(
      'a.row',
      { href: linkTo({ ...route, turn: turn.key }), 'aria-current': route.turn === turn.key },
      h('span.preview', { dir: 'auto' }, clip(turn.promptPreview, 200) || 'No prompt is stored'),
      stateTag(turn.state),
      h('span.about', {}, describeWait(turn) ?? formatTime(turn.createdAt), ' · ', h('bdi', {}, turn.key)),
      h('span.took', {}, stackedBar(spans), h('span.figure', {}, formatDuration(lengthOf(spans)))),
    ),
  );
}

function stepWithArrows(event: KeyboardEvent): void {
  const item = (event.target as Element).closest('li');
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  (event.key === 'ArrowDown' ? item?.nextElementSibling : item?.previousElementSibling)?.querySelector('a')?.focus();
}

function empty({ state, pages }: Route): View {
  if (pages.length > 0) return h('div.empty', {}, h('h3', {}, 'No older turns'));
  if (state) return h('div.empty', {}, h('h3', {}, `No turn is in the state “${STATE_NAMES[state]}”`));
  return h(
    'div.empty',
    {},
    h('h3', {}, 'No turns yet'),
    h('p', {}, 'Ask something from a terminal, and it shows up here.'),
    h('code', {}, 'tabtether ask "Say hello"'),
  );
}

function pager(route: Route, page: Page | undefined): Content {
  const last = page?.more ? page.turns.at(-1) : undefined;
  if (route.pages.length === 0 && !last) return undefined;
  const link = (label: string, pages: string[] | undefined) =>
    h('a.button', { href: linkTo({ ...route, pages: pages ?? route.pages }), 'aria-disabled': !pages }, label);
  return h(
    'nav.pager',
    { 'aria-label': 'Pages' },
    link('Newer', route.pages.length > 0 ? route.pages.slice(0, -1) : undefined),
    h('span.muted', {}, `Page ${route.pages.length + 1}`),
    link('Older', last && [...route.pages, last.key]),
  );
}

export function turnList(route: Route, { value: page, error }: Latest<Page>): View {
  const rows = page?.turns.map((turn) => row(turn, route));
  // A new key gives another page a new element, scrolled to its top.
  const key = linkTo({ ...route, turn: undefined });
  return h(
    'section.card.turns',
    { 'aria-label': 'Turns' },
    errorNotice(error),
    rows && (rows.length > 0 ? h('ul', { key, onkeydown: stepWithArrows }, rows) : empty(route)),
    pager(route, page),
  );
}
