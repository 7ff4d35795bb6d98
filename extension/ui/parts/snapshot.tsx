import { createContext, type FunctionComponent, render } from 'preact';
import { useContext } from 'preact/hooks';
import type { ScreenPort, Snapshot } from '../../../shared/wire/screens.js';
import { followSnapshots } from './worker.js';

export type Connected = Extract<Snapshot, { connected: true }>;

const Latest = createContext<Snapshot | undefined>(undefined);

/** Draws the screen now, and at once for every snapshot, so that no snapshot's changed keys are missed. */
export function startScreen(name: ScreenPort, Screen: FunctionComponent): void {
  const draw = (snapshot?: Snapshot) =>
    render(
      <Latest.Provider value={snapshot}>
        <Screen />
      </Latest.Provider>,
      document.body,
    );
  draw();
  followSnapshots(name, draw);
}

export const useSnapshot = (): Snapshot | undefined => useContext(Latest);

export function useConnected(): Connected | undefined {
  const snapshot = useSnapshot();
  return snapshot?.connected ? snapshot : undefined;
}
