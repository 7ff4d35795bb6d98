import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Status } from '../../../shared/wire/status.js';
import { TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';
import { linkTo, type Route } from '../parts/route.js';
import { STATE_NAMES } from '../parts/wording.js';

const TYPING_PAUSE_MS = 200;

function Search({ route: { state, search = '' } }: { route: Route }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  // Back and Forward change the search too. What is being typed is newer than the address.
  useLayoutEffect(() => {
    if (field.current && !timer.current && field.current.value.trim() !== search) field.current.value = search;
  }, [search]);
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = undefined;
      const link = linkTo({ state, search: field.current?.value.trim(), pages: [] });
      // One search is one step of the history, however many letters it has.
      if (search) location.replace(link);
      else location.assign(link);
    }, TYPING_PAUSE_MS);
  };
  const label = 'Search keys, prompts and answers';
  return (
    <input ref={field} type="search" aria-label={label} placeholder={label} spellcheck={false} onInput={onInput} />
  );
}

export function Filters({ route, counts }: { route: Route; counts: Status['turns'] }): VNode {
  const { search } = route;
  // The counts are of all turns, which would mislead beside a search.
  const link = (state: TurnState | undefined, count: number) => (
    <a href={linkTo({ state, search, pages: [] })} aria-current={route.state === state} data-state={state}>
      {state ? STATE_NAMES[state] : 'All'} {!search && <span class="count">{count.toLocaleString()}</span>}
    </a>
  );
  const total = TURN_STATES.reduce((sum, state) => sum + counts[state], 0);
  return (
    <div class="filters">
      <Search route={route} />
      <nav class="filter" aria-label="Turns by state">
        {link(undefined, total)}
        {TURN_STATES.map((state) => link(state, counts[state]))}
      </nav>
    </div>
  );
}
