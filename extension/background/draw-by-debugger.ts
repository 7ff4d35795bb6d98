// Chromium draws a hidden tab that has emulated focus and is being recorded. No other debugger command is ever sent.

import { warn } from './real-tabs.js';

/** In the session's storage, and so until the browser restarts: the person has pressed Cancel on the debugger's bar. */
const IS_CANCELLED = 'isDebuggerCancelled';
/** No frame is acknowledged, so after the first few none is even sent. */
const TINY_SCREENCAST = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };

/** Firefox has none. */
const api: typeof chrome.debugger | undefined = chrome.debugger;
let isCancelled = false;

/** False if it cannot be used: after Cancel, under a policy, or while another extension has a frame in the page. */
export async function attachDebugger(tabId: number): Promise<boolean> {
  isCancelled ||= Boolean((await browser.storage.session.get(IS_CANCELLED))[IS_CANCELLED]);
  if (!api || isCancelled) return false;
  // An attachment left from an earlier document or worker may take the commands and yet draw nothing.
  await detachDebugger(tabId);
  try {
    await api.attach({ tabId }, '1.3');
    await api.sendCommand({ tabId }, 'Emulation.setFocusEmulationEnabled', { enabled: true });
    await api.sendCommand({ tabId }, 'Page.startScreencast', TINY_SCREENCAST);
    return true;
  } catch {
    await detachDebugger(tabId);
    return false;
  }
}

export async function detachDebugger(tabId: number): Promise<void> {
  // It fails only where the debugger has gone already.
  await api?.detach({ tabId }).catch(() => {});
}

export function onDebuggerLost(listener: (tabId: number) => void): void {
  api?.onDetach.addListener(({ tabId }, reason) => {
    if (reason === 'canceled_by_user') {
      isCancelled = true;
      browser.storage.session.set({ [IS_CANCELLED]: true }).catch(warn);
    }
    if (tabId !== undefined) listener(tabId);
  });
}
