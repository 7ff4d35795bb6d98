import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';

const REQUEST_WAIT_MS = 6000;
const DRAW_WAIT_MS = 1000;

interface Change {
  conversationId: string;
  /** By the stream: the server has said yes. */
  isAccepted(): boolean;
  isShown(): boolean;
}

/**
 * Makes a change's last gesture, at once, and waits for its effect. The page shows a change before it has asked for it,
 * and the broker's reload would cut that request off. So the page's word counts only once its request has ended.
 */
export async function awaitChange(
  witnesses: Witnesses,
  { conversationId, isAccepted, isShown }: Change,
  commit: () => void,
): Promise<void> {
  const since = performance.now();
  commit();
  let observer: PerformanceObserver | undefined;
  const requestEnd = new Promise<void>((resolve) => {
    observer = new PerformanceObserver((entries) => {
      const isOurs = ({ name, startTime }: PerformanceEntry) => startTime >= since && name.includes(conversationId);
      if (entries.getEntries().some(isOurs)) resolve();
    });
    observer.observe({ type: 'resource' });
  });
  const isMade = (): boolean => isAccepted() || isShown();
  await Promise.race([
    witnesses.until(isAccepted, REQUEST_WAIT_MS),
    requestEnd.then(() => witnesses.until(witnesses.stream.isPresent() ? isAccepted : isMade, DRAW_WAIT_MS)),
  ]);
  observer?.disconnect();
  if (!isMade()) refuse('change_failed', 'ChatGPT did not take the change.');
}
