import type { GateName } from '../settings.js';
import {
  accountIds,
  type Boot,
  callHeader,
  gatesHeader,
  type PageUpdate,
  type PressKind,
  pageAccountHeader,
} from '../wire.js';

export const boot = JSON.parse(document.getElementById('client-bootstrap')?.textContent ?? '') as Boot;
export const { settings } = boot;
export const isClassic = settings.layout.startsWith('classic');
export const isLite =
  settings.layout === 'lite' || Boolean(boot.shared) || (settings.session === 'signedOut' && !isClassic);
export const signedOut = settings.session !== 'active' || isLite;
if (settings.session === 'expired') settings.dialog = 'expiredSession';

export const account = () => settings.account || boot.account;

export const updateListeners: ((update: PageUpdate) => void)[] = [];

export function applyUpdate(update: PageUpdate): void {
  for (const listener of updateListeners) listener(update);
  Object.assign(settings, update.settings);
  const { dataset } = document.documentElement;
  const { userId, accountId } = accountIds(account(), settings.workspace);
  if (dataset.themeUserId && dataset.themeUserId !== userId) dataset.themeUserId = userId;
  if (dataset.themeAccountId && dataset.themeAccountId !== accountId) dataset.themeAccountId = accountId;
  Object.assign(boot, { revision: update.revision, gates: update.gates ?? boot.gates });
}

export const isGated = (name: GateName) => boot.gates.includes(name);

/** The server does the waiting, since a hidden tab's timers are slow. */
export async function pass(name: GateName): Promise<void> {
  if (isGated(name)) await fetch(`/simulator/gate/${name}`);
}

export function logPress(kind: PressKind): void {
  navigator.sendBeacon('/simulator/press', JSON.stringify({ kind, path: location.pathname }));
}

export async function api(path: string, body?: object, init: RequestInit = {}): Promise<Response> {
  const response = await window.fetch(`/backend-api/${path}`, {
    headers: {
      authorization: `Bearer ${boot.accessToken}`,
      'chatgpt-account-id': accountIds(account(), settings.workspace).accountId,
      'content-type': 'application/json',
      [callHeader]: crypto.randomUUID(),
      [pageAccountHeader]: encodeURIComponent(account()),
    },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    ...init,
  });
  boot.gates = (response.headers.get(gatesHeader) ?? '').split(' ') as GateName[];
  if (response.status === 401) showDialog('expiredSession');
  return response;
}

export function showDialog(dialog: typeof settings.dialog): void {
  settings.dialog = dialog;
  invalidate();
}

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

const renderTasks = new MessageChannel();
let renderPending = false;

/** Asks for a render in a later task, as a state change in React does. */
export function invalidate(): void {
  if (!renderPending) renderTasks.port2.postMessage(null);
  renderPending = true;
}

export function onRender(render: () => void): void {
  renderTasks.port1.onmessage = () => {
    renderPending = false;
    render();
  };
}
