import browser from 'webextension-polyfill';
import { describeError, TabtetherError } from '../../../shared/errors.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { ScreenMethod, ScreenPort, ScreenReply, ScreenRequest, Snapshot } from '../../../shared/wire/screens.js';

const RECONNECT_MS = 1000;
const WORKER_GONE = {
  ...describeError('broker_unavailable', "The extension's background worker is restarting."),
  fix: "If this lasts, reload tabtether on the browser's extensions page.",
};

export async function request(message: ScreenRequest): Promise<unknown> {
  const reply = (await browser.runtime.sendMessage(message)) as ScreenReply;
  if (!reply.ok) throw TabtetherError.from(reply.error);
  return reply.result;
}

export function call<Name extends ScreenMethod>(method: Name, params: Params<Name>): Promise<Result<Name>> {
  return request({ kind: 'call', method, params }) as Promise<Result<Name>>;
}

export function followSnapshots(name: ScreenPort, listener: (snapshot: Snapshot) => void): void {
  const port = browser.runtime.connect({ name });
  port.onMessage.addListener((snapshot) => listener(snapshot as Snapshot));
  port.onDisconnect.addListener(() => {
    listener({ connected: false, problem: WORKER_GONE });
    // Connecting also wakes a worker that was stopped.
    setTimeout(() => followSnapshots(name, listener), RECONNECT_MS);
  });
}
