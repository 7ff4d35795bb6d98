import browser from 'webextension-polyfill';
import { PAGE_PORT } from '../../shared/line.js';
import { NATIVE_HOST_NAME } from '../../shared/version.js';
import { lineOf } from '../port-line.js';
import { TabDrawing } from './drawing.js';
import { Provider } from './provider.js';
import { realTabs } from './real-tabs.js';
import { startScreens } from './screens/index.js';
import { reloadAfterUpgrade } from './self-reload.js';

const BACKSTOP_ALARM = 'reconnect';

async function loadProviderId(): Promise<string> {
  const stored = (await browser.storage.local.get('providerId')) as { providerId?: string };
  const providerId = stored.providerId ?? `${browserName().toLowerCase()}-${crypto.randomUUID().slice(0, 8)}`;
  if (!stored.providerId) await browser.storage.local.set({ providerId });
  return providerId;
}

function browserProduct(): string {
  const products = navigator.userAgent.replace('Headless', '').match(/(Firefox|Edg|Vivaldi|Chrome)\/[\d.]+/g);
  return products?.at(-1)?.replace('Edg', 'Edge') ?? 'Browser';
}

function browserName(): string {
  return browserProduct().replace(/\/.*/, '');
}

const provider = new Provider({
  tabs: realTabs,
  drawing: new TabDrawing(),
  connectNative: () => lineOf(browser.runtime.connectNative(NATIVE_HOST_NAME)),
  providerId: loadProviderId(),
  browserProduct: browserProduct(),
});

browser.runtime.onConnect.addListener((port) => {
  const { tab, frameId } = port.sender ?? {};
  if (port.name === PAGE_PORT && tab?.id !== undefined && !frameId) provider.acceptPage(tab.id, lineOf(port));
  // Someone who opens the popup has perhaps just run `setup`.
  else provider.link.connect();
});

// The broker cannot wake a stopped worker. These events do, and its start is all that is needed.
const wake = (): void => provider.link.connect();
browser.runtime.onStartup.addListener(wake);
browser.runtime.onInstalled.addListener(wake);
browser.alarms.onAlarm.addListener(wake);
void browser.alarms.create(BACKSTOP_ALARM, { periodInMinutes: 0.5 });

reloadAfterUpgrade(provider.link);
startScreens(provider.link);
