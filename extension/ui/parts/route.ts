import { useLayoutEffect, useState } from 'preact/hooks';
import { TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';

/** What the dashboard shows. It lives in the address, so Back, reload and links from the popup all work. */
export interface Route {
  state?: TurnState;
  search?: string;
  /** For each page that was turned, the key of its last turn. */
  pages: string[];
  turn?: string;
}

function readRoute(): Route {
  const params = new URLSearchParams(location.hash.slice(1));
  return {
    state: TURN_STATES.find((state) => state === params.get('state')),
    search: params.get('search') || undefined,
    pages: params.getAll('before'),
    turn: params.get('turn') || undefined,
  };
}

export function linkTo({ state, search, pages, turn }: Route): string {
  const params = new URLSearchParams(pages.map((key) => ['before', key]));
  if (state) params.set('state', state);
  if (search) params.set('search', search);
  if (turn) params.set('turn', turn);
  return `#${params}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useLayoutEffect(() => {
    const follow = () => setRoute(readRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
