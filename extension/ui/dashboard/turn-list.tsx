import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Result } from '../../../shared/wire/methods.js';
import { FirstCommand } from '../parts/labels.js';
import { ErrorNotice } from '../parts/notice.js';
import { useReading } from '../parts/reading.js';
import { linkTo, type Route } from '../parts/route.js';
import { clip, STATE_NAMES } from '../parts/wording.js';
import { call } from '../parts/worker.js';
import { isCancellable } from '../turn/controls.js';
import { CancelMany } from './cancel-many.js';
import { GroupHeading, groupsOf } from './groups.js';
import { Row } from './row.js';

const PAGE_SIZE = 25;

function stepWithArrows(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  const rows = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('.row')];
  const at = rows.findIndex((row) => row.parentElement?.contains(event.target as Node));
  rows[at + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
}

function whyEmpty({ state, search, pages }: Route): string | undefined {
  if (pages.length > 0) return 'No older turns';
  const inState = state && `in the state “${STATE_NAMES[state]}”`;
  if (search) return `No turn ${inState ? `${inState} ` : ''}matches “${clip(search, 80)}”`;
  return inState && `No turn is ${inState}`;
}

function Pager({ route, page }: { route: Route; page?: Result<'list'> }): ComponentChildren {
  const last = page?.more ? page.turns.at(-1) : undefined;
  if (route.pages.length === 0 && !last) return null;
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

function FilteredTurns({ route }: { route: Route }): VNode {
  const { state, search, pages } = route;
  const pageId = linkTo({ pages });
  const read = () => call('list', { states: state && [state], search, before: pages.at(-1), limit: PAGE_SIZE });
  const { value: page, error } = useReading(pageId, read);
  const [selected, select] = useState<string[]>([]);
  const toggle = (key: string) =>
    select((keys) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]));
  const hasUnsent = page?.turns.some(isCancellable) ?? false;
  const keys = page?.turns.map(({ key }) => key) ?? [];
  return (
    <section class="card turns" aria-label="Turns">
      <CancelMany route={route} hasUnsent={hasUnsent} selected={selected} select={select} />
      <ErrorNotice error={error} />
      {page?.turns.length === 0 ? (
        <div class="empty">
          <h3>{whyEmpty(route) ?? 'No turns yet'}</h3>
          {!whyEmpty(route) && <FirstCommand />}
        </div>
      ) : (
        // A new key gives another page a new element, scrolled to its top.
        <ul key={pageId} onKeyDown={stepWithArrows}>
          {[...groupsOf(page?.turns ?? [])].flatMap(([name, turns]) => [
            <GroupHeading key={`group ${name}`} turns={turns} />,
            ...turns.map((turn) => (
              <li key={turn.key} class={turn.batch || turns.length > 1 ? 'grouped' : undefined}>
                {isCancellable(turn) && (
                  <input
                    type="checkbox"
                    aria-label={`Select ${turn.key}`}
                    checked={selected.includes(turn.key)}
                    onChange={() => toggle(turn.key)}
                  />
                )}
                <Row turn={turn} route={route} keys={keys} />
              </li>
            )),
          ])}
        </ul>
      )}
      <Pager route={route} page={page} />
    </section>
  );
}

/** A selection lasts from page to page, and ends with its filters. */
export function TurnList({ route }: { route: Route }): VNode {
  return <FilteredTurns key={linkTo({ state: route.state, search: route.search, pages: [] })} route={route} />;
}
