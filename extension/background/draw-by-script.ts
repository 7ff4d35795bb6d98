import type { Tabs } from 'webextension-polyfill';
import type { Line } from '../../shared/line.js';
import type { ToPage } from '../../shared/wire/provider/commands.js';

const FRAME_MS = 33;
const FRAMES_PER_WARMUP = 30;

/** Sends the page its frames from here, because its own timers run once a second. Returns the way to stop. */
export function sendFrames(tabId: number, line: Line): () => void {
  let frames = 0;
  const send = (): void => {
    line.send({ frame: true } satisfies ToPage);
    // Firefox then lays the tab out and runs its transitions. It fails for a tab that has closed.
    if (frames++ % FRAMES_PER_WARMUP === 0)
      (browser.tabs as Partial<Pick<Tabs.Static, 'warmup'>>).warmup?.(tabId).catch(() => {});
  };
  const timer = setInterval(send, FRAME_MS);
  send();
  return () => {
    clearInterval(timer);
    line.send({ frame: false } satisfies ToPage);
  };
}
