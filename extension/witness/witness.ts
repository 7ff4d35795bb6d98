import { WITNESS_CONTROL, WITNESS_UPDATE } from '../witness-events.js';
import { Traffic } from './decoder/traffic.js';
import { Downloads } from './downloads.js';
import { type Observer, watchFetch } from './watch-fetch.js';

/** Copies the page's conversation traffic to the content script. It makes no request and changes none. */
export function installWitness(page: typeof window): void {
  // A witness that is already here cancels this event.
  if (!page.dispatchEvent(new CustomEvent(WITNESS_CONTROL, { cancelable: true }))) return;

  const start = (): Traffic => new Traffic((id) => page.location.href.includes(id));
  let traffic: Traffic | undefined = start();

  const report = (isReplay?: boolean): void => {
    const update = traffic?.report(isReplay);
    if (update) page.dispatchEvent(new CustomEvent(WITNESS_UPDATE, { detail: JSON.stringify(update) }));
  };
  const downloads = new Downloads(page);
  const observer: Observer = {
    current: () => traffic,
    route: (method, url) =>
      downloads.route(url, !!traffic) ??
      (url.origin === page.location.origin ? traffic?.route(method, url) : undefined),
    // No timer stands between a step and its report: a hidden tab would delay it by up to a minute.
    step(work) {
      try {
        const result = work();
        report();
        return result;
      } catch (error) {
        console.debug('tabtether could not read some traffic:', error);
        return undefined;
      }
    },
  };

  watchFetch(page, observer);
  page.WebSocket = new Proxy(page.WebSocket, {
    construct(target, parameters, newTarget) {
      const socket: WebSocket = Reflect.construct(target, parameters, newTarget);
      // Not the socket's own method, which a subclass may override with one that is not ready yet.
      EventTarget.prototype.addEventListener.call(socket, 'message', (event) => {
        const { data } = event as MessageEvent<unknown>;
        if (typeof data === 'string') observer.step(() => traffic?.frame(data, socket));
      });
      return socket;
    },
  });
  page.WebSocket.prototype.constructor = page.WebSocket;

  page.addEventListener(WITNESS_CONTROL, (event) => {
    const { detail } = event as CustomEvent<unknown>;
    event.preventDefault();
    if (detail === 'off') traffic = undefined;
    if (detail !== 'on') return;
    traffic ??= start();
    report(true);
  });
  report(true);
}
