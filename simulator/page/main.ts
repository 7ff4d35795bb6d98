import { App } from './app.js';
import { classic } from './layouts/classic.js';
import { lite } from './layouts/lite.js';
import { shell } from './layouts/shell.js';
import { unknown } from './layouts/unknown.js';
import { prepareAhead } from './network/send.js';
import { acknowledgeUpdates, connect } from './network/socket.js';
import { api, isClassic, isLite, onRender, settings, signedOut } from './runtime.js';

// The site wraps `fetch` too, over any wrapper that came before it.
const earlierFetch = window.fetch;
window.fetch = (...request) => earlierFetch(...request);

function chooseLayout() {
  if (isLite) return lite;
  if (settings.layout === 'unknown') return unknown;
  return isClassic ? classic : shell;
}

const app = new App(chooseLayout());
onRender(() => {
  app.render();
  acknowledgeUpdates();
});
app.start();
void connect();
if (!signedOut) {
  prepareAhead();
  api('conversation/init', {}).catch(() => undefined);
}
