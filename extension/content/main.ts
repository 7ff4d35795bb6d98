import { PAGE_PORT } from '../../shared/line.js';
import { lineOf } from '../port-line.js';
import { startAgent } from './agent.js';
import { createFrames } from './frames.js';
import { createPage } from './page/create-page.js';
import { createStreamView } from './stream/create-stream-view.js';

function start(): void {
  const link = startAgent({
    page: createPage(),
    stream: createStreamView(),
    documentId: crypto.randomUUID(),
    loadedAt: Math.round(performance.timeOrigin),
    sawLoad: document.readyState === 'loading',
    frames: createFrames(),
    connect: () => lineOf(chrome.runtime.connect(chrome.runtime.id, { name: PAGE_PORT })),
    // After the extension is reloaded, its old scripts keep running, but without this.
    isCurrent: () => chrome.runtime?.id !== undefined,
  });
  // A page that comes back from the back/forward cache is not told that its port was closed.
  addEventListener('pageshow', (event) => event.persisted && link.reconnect());
}

const world = globalThis as { tabtetherIsRunning?: () => boolean };
// The worker injects this script into open tabs, which may just have had it from the manifest.
if (!world.tabtetherIsRunning?.()) {
  const { runtime } = chrome;
  world.tabtetherIsRunning = () => runtime.id !== undefined;
  if ('prerendering' in document && document.prerendering) document.addEventListener('prerenderingchange', start);
  else start();
}
