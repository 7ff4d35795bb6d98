import { useLayoutEffect, useState } from 'preact/hooks';
import type { Turn } from '../../../shared/wire/turn.js';
import { useIsVisible } from '../parts/reading.js';
import { useConnected } from '../parts/snapshot.js';
import { call } from '../parts/worker.js';

const PROGRESS_POLL_MS = 20_000;
const BETWEEN_PATCHES_MS = 300;

type Live = Pick<Turn, 'partial' | 'workingOn' | 'toolUses'>;

async function follow(key: string, signal: AbortSignal, show: (update: (shown: Live) => Live) => void): Promise<void> {
  let position: string | undefined;
  let text = '';
  while (!signal.aborted) {
    const reply = await call('progress', { key, position, timeoutMs: PROGRESS_POLL_MS });
    if (signal.aborted) return;
    position = reply.position;
    text = text.slice(0, reply.text.offset) + reply.text.text;
    const { workingOn, toolUses } = reply.turn;
    // A restarted broker begins with less text than the person has on screen.
    show(({ partial }) => ({ partial: partial?.startsWith(text) ? partial : text, workingOn, toolUses }));
    if (reply.ended) return;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_PATCHES_MS));
  }
}

/** The turn with its text and steps as they are now, while it is generating. */
export function useLiveTurn(turn: Turn): Turn {
  const [live, setLive] = useState<Live>({ partial: turn.partial });
  const isGenerating = turn.state === 'generating';
  const [isConnected, isVisible] = [!!useConnected(), useIsVisible()];
  useLayoutEffect(() => {
    if (!isGenerating || !isConnected || !isVisible) return;
    const watching = new AbortController();
    // It fails when the broker is lost, which the screen says already, and starts again with the connection.
    follow(turn.key, watching.signal, setLive).catch(console.warn);
    return () => watching.abort();
  }, [isGenerating, isConnected, isVisible]);
  return isGenerating ? { ...turn, ...live, partial: live.partial || turn.partial } : turn;
}
