import { TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';

/** What the dashboard shows. It lives in the address, so Back, reload and links from the popup all work. */
export interface Route {
  state?: TurnState;
  /** For each page that was turned, the key of its last turn. */
  pages: string[];
  turn?: string;
}

export function readRoute(): Route {
  const params = new URLSearchParams(location.hash.slice(1));
  return {
    state: TURN_STATES.find((state) => state === params.get('state')),
    pages: params.getAll('before'),
    turn: params.get('turn') || undefined,
  };
}

export function linkTo({ state, pages, turn }: Route): string {
  const params = new URLSearchParams(pages.map((key) => ['before', key]));
  if (state) params.set('state', state);
  if (turn) params.set('turn', turn);
  return `#${params}`;
}
