import browser from 'webextension-polyfill';
import type { BrokerAccess } from '../link-status.js';
import { showBadge } from './badge.js';
import { keepAwake } from './keep-awake.js';
import { attentionId, Notifier } from './notifier.js';
import { OpenScreens } from './open-screens.js';
import { relayRequests } from './relay.js';
import { openDashboard, showLocalTab } from './reveal.js';
import { StatusWatcher } from './status-watcher.js';

function report(error: unknown): void {
  console.error('tabtether could not update its screens:', error);
}

/** Call once, at the worker's top level: only listeners added there can wake it. */
export function startScreens(broker: BrokerAccess): void {
  const notifier = new Notifier();
  const screens = new OpenScreens(() => void watcher.refresh());
  const watcher: StatusWatcher = new StatusWatcher(broker, (snapshot) => {
    screens.send(snapshot);
    keepAwake(snapshot);
    showBadge(snapshot).catch(report);
    notifier.update(snapshot).catch(report);
  });

  async function followNotification(id: string): Promise<void> {
    const now = await watcher.refresh();
    const attention = now.connected ? now.status.attention.find((item) => attentionId(item) === id) : undefined;
    // An unknown turn is settled in the dashboard; everything else is mended in its tab.
    const isInTab =
      attention && attention.code !== 'delivery_unknown' && (await showLocalTab(attention, broker.status));
    if (!isInTab) await openDashboard(screens, attention?.key);
    await browser.notifications.clear(id);
  }

  relayRequests(broker, screens);
  browser.notifications.onClicked.addListener((id) => void followNotification(id).catch(report));
}
