import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { type ErrorInfo, hasCode, toErrorInfo } from '../../../shared/errors.js';
import { useConnected } from './snapshot.js';

/** Something read from the broker. Reads run one at a time, so a slow reply never replaces a newer one. */
export class Reading<Value> {
  value?: Value;
  error?: ErrorInfo;
  isStale = true;
  private isReading = false;

  constructor(
    private readonly read: () => Promise<Value>,
    private readonly onChange: () => void,
  ) {}

  async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isReading) return;
    this.isReading = true;
    while (this.isStale) {
      this.isStale = false;
      try {
        this.value = await this.read();
        this.error = undefined;
      } catch (error) {
        // A lost broker is told once, at the top of the screen.
        this.error = hasCode(error, 'broker_unavailable', 'outcome_unknown') ? undefined : toErrorInfo(error);
      }
      this.onChange();
    }
    this.isReading = false;
  }
}

export function useRedraw(): () => void {
  const [, setState] = useState({});
  return () => setState({});
}

export function useIsVisible(): boolean {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    document.addEventListener('visibilitychange', redraw);
    return () => document.removeEventListener('visibilitychange', redraw);
  }, []);
  return !document.hidden;
}

/** Reads afresh for each `id`, and again after every change: with `key`, only after one to that turn. */
export function useReading<Value>(id: string, read: () => Promise<Value>, key?: string): Reading<Value> {
  const [snapshot, isVisible, redraw] = [useConnected(), useIsVisible(), useRedraw()];
  const reading = useMemo(() => new Reading(read, redraw), [id]);
  useLayoutEffect(() => {
    if (key === undefined || (snapshot?.changedKeys?.includes(key) ?? true)) reading.isStale = true;
    if (snapshot && isVisible && reading.isStale) void reading.refresh();
  }, [reading, snapshot, isVisible]);
  return reading;
}
