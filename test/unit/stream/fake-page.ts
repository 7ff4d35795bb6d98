import { setImmediate } from 'node:timers/promises';
import { createStreamView } from '../../../extension/content/stream/create-stream-view.js';
import { installWitness } from '../../../extension/witness/witness.js';
import { WITNESS_UPDATE } from '../../../extension/witness-events.js';

/** A window whose network is whatever `respond` returns. */
export function fakeWindow() {
  class FakeSocket extends EventTarget {
    static OPEN = 1;
    constructor(readonly url) {
      super();
    }
  }
  const page = Object.assign(new EventTarget(), {
    location: new URL('https://chatgpt.com/'),
    WebSocket: FakeSocket,
    calls: [],
    crossed: [],
    respond: undefined,
    fetch(...parameters) {
      page.calls.push(parameters);
      return page.respond(...parameters);
    },
  });
  page.addEventListener(WITNESS_UPDATE, (event) => page.crossed.push(event.detail));
  return page;
}

/** A response whose body the test writes. Each step resolves once the witness has had its turn. */
export function openResponse() {
  let controller;
  const body = new ReadableStream({
    start(given) {
      controller = given;
    },
  });
  const after = (work) => {
    work();
    return setImmediate();
  };
  return {
    response: new Response(body, { headers: { 'content-type': 'text/event-stream; charset=utf-8' } }),
    write: (...chunks) =>
      after(() => {
        for (const chunk of chunks) controller.enqueue(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
      }),
    end: () => after(() => controller.close()),
    abort: () => after(() => controller.error(new DOMException('Aborted', 'AbortError'))),
  };
}

/** The real witness and view on a fake window, with the page's side of the traffic. */
export function witnessedPage() {
  const page = fakeWindow();
  installWitness(page);
  const view = createStreamView(page);

  async function call(path, body, response) {
    page.respond = async () => response;
    await page.fetch(`/backend-api/${path}`, body && { method: 'POST', body: JSON.stringify(body) });
    await setImmediate();
  }
  async function open(body, path = 'f/conversation') {
    const stream = openResponse();
    await call(path, body, stream.response);
    return stream;
  }
  function socket() {
    const opened = new page.WebSocket('wss://ws.chatgpt.com/ws?verify=SOCKET-SECRET');
    return (...frames) => {
      for (const frame of frames)
        opened.dispatchEvent(
          new MessageEvent('message', { data: typeof frame === 'string' ? frame : JSON.stringify([frame]) }),
        );
    };
  }
  return {
    page,
    view,
    call,
    open,
    socket,
    resume: (offset) => open({ conversation_id: 'C', offset }, 'f/conversation/resume'),
    get: (path, json) => call(path, undefined, Response.json(json)),
    /** A send and its whole stream. */
    async play(body, ...chunks) {
      const stream = await open(body);
      await stream.write(...chunks);
      await stream.end();
      return view.sent().at(-1);
    },
    last: () => view.sent().at(-1),
    exchanges: (id = 'C') => view.conversation(id)?.exchanges,
  };
}
