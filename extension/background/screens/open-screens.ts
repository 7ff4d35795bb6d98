import browser, { type Runtime } from 'webextension-polyfill';
import { SCREEN_PORTS, type Snapshot } from '../../../shared/wire/screens.js';

/** A content script carries the extension's id too, but the address of the site. */
export function isOwnPage(sender: Runtime.MessageSender | undefined): boolean {
  return sender?.id === browser.runtime.id && sender.url?.startsWith(browser.runtime.getURL('')) === true;
}

/** The popups and dashboards that are open now. */
export class OpenScreens {
  private readonly ports = new Set<Runtime.Port>();

  constructor(onOpened: () => void) {
    browser.runtime.onConnect.addListener((port) => {
      if (!SCREEN_PORTS.some((name) => name === port.name)) return;
      if (!isOwnPage(port.sender)) return port.disconnect();
      this.ports.add(port);
      port.onDisconnect.addListener(() => this.ports.delete(port));
      onOpened();
    });
  }

  get dashboardTabId(): number | undefined {
    return [...this.ports].find((port) => port.name === 'dashboard')?.sender?.tab?.id;
  }

  send(snapshot: Snapshot): void {
    for (const port of this.ports) {
      try {
        port.postMessage(snapshot);
      } catch {
        // Posting throws only on a port that closed before its disconnect event came.
        this.ports.delete(port);
      }
    }
  }
}
