import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { countUnderWay, needsOf } from '../../shared/wire/screens.js';
import { Filters } from './dashboard/filters.js';
import { Overview } from './dashboard/overview.js';
import { TurnList } from './dashboard/turn-list.js';
import { useActions } from './parts/actions.js';
import { BrokerNotice, Masthead } from './parts/masthead.js';
import { NeedList } from './parts/needs.js';
import { ErrorNotice } from './parts/notice.js';
import { useIsVisible, useRedraw } from './parts/reading.js';
import { linkTo, useRoute } from './parts/route.js';
import { type Connected, startScreen, useConnected, useSnapshot } from './parts/snapshot.js';
import { TurnDetail } from './turn/detail.js';

function Turns({ known }: { known: Connected }): VNode {
  const [route, redraw, isConnected] = [useRoute(), useRedraw(), !!useConnected()];
  const areBarsGrowing = useIsVisible() && isConnected && countUnderWay(known.status) > 0;
  useLayoutEffect(() => {
    const ticker = areBarsGrowing ? setInterval(redraw, 1000) : undefined;
    return () => clearInterval(ticker);
  }, [areBarsGrowing]);

  useLayoutEffect(() => {
    const closeOnEscape = ({ key, target }: KeyboardEvent) => {
      const isTyping = target instanceof HTMLInputElement && target.type !== 'checkbox';
      if (key === 'Escape' && route.turn && !isTyping) location.hash = linkTo({ ...route, turn: undefined });
    };
    addEventListener('keydown', closeOnEscape);
    return () => removeEventListener('keydown', closeOnEscape);
  }, [route]);

  return (
    <>
      <Filters route={route} counts={known.status.turns} />
      <div class="panes">
        <TurnList route={route} />
        {route.turn ? <TurnDetail key={route.turn} turnKey={route.turn} route={route} /> : <Overview known={known} />}
      </div>
    </>
  );
}

function Dashboard(): VNode {
  const [snapshot, actions] = [useSnapshot(), useActions()];
  // It stays on screen while the broker restarts, with whatever the person was typing.
  const lastConnected = useRef<Connected | undefined>(undefined);
  if (snapshot?.connected) lastConnected.current = snapshot;
  const needs = snapshot?.connected ? needsOf(snapshot.status) : [];
  return (
    <>
      <Masthead actions={actions} />
      <main>
        <div class="notices">
          <ErrorNotice error={actions.error} />
          <BrokerNotice />
          {needs.length > 0 && <NeedList needs={needs} actions={actions} />}
        </div>
        {lastConnected.current && <Turns known={lastConnected.current} />}
        {snapshot && !lastConnected.current && (
          <div class="card empty">
            <h2>Waiting for the broker</h2>
            <p>Turns show here as soon as the extension reaches the broker.</p>
          </div>
        )}
      </main>
    </>
  );
}

startScreen('dashboard', Dashboard);
