import { App } from './app.js';
import { shell } from './layouts/shell.js';
import { onRender, signedOut } from './runtime.js';
import { prepareAhead } from './send.js';
import { acknowledgeUpdates, connect } from './socket.js';

// The site wraps `fetch` too, over any wrapper that came before it.
const earlierFetch = window.fetch;
window.fetch = (...request) => earlierFetch(...request);

const app = new App(shell);
onRender(() => {
  app.render();
  acknowledgeUpdates();
});
app.start();
void connect();
if (!signedOut) prepareAhead();
