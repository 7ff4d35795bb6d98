// What can go wrong. A fault strikes `at` a browser, one of its tabs and a conversation.
import { pause } from './clock.js';
import { FIRST_ACCOUNT, OTHER_ACCOUNT } from './site.js';

function setFor(ms, object, name, value) {
  object[name] = value;
  setTimeout(() => Object.assign(object, { [name]: undefined }), ms);
}

function repeat(count, action) {
  for (let done = 0; done < count; done++) action();
}

const ON_SITE_OR_MACHINE = {
  sleep: ({ clock, schedule }, { downMs }) => clock.sleep(downMs * 1000, schedule.monotonicClock),
  otherDevice(world, { count = 1 }, { conversationId = world.pick(...world.conversations) }) {
    repeat(count, () => world.site.addFromOtherDevice(conversationId));
  },
  otherDeviceStartsChats: ({ site }, { count }) => repeat(count, () => site.createConversation(['From the phone'])),
  pinChat({ site }, _, { conversationId }) {
    site.chats.get(conversationId).list = 'pins';
  },
  breakChat: ({ site }, { downMs }, at) => setFor(downMs, site.chats.get(at.conversationId), 'isBroken', true),
  failLists: ({ site }, { downMs, list, how }) => setFor(downMs, site, 'listTrouble', { list, how }),
  loadFromCache: ({ site }, { downMs, sign }) => setFor(downMs, site, 'loadTrouble', { cachedAt: Date.now(), sign }),
  refuseSends(world, { downMs, code = world.pick('signed_out', 'rate_limit', 'challenge') }) {
    setFor(downMs, world.site, 'refusal', code);
  },
  switchAccount(_, __, { browser }) {
    browser.account = OTHER_ACCOUNT;
  },
  killBroker({ broker }, { downMs }) {
    broker.kill();
    setTimeout(() => broker.start(), downMs);
  },
  fillDisk: ({ broker }, { downMs }) => setFor(downMs, broker, 'isDiskFull', true),
  async pauseQueue(world, { downMs }) {
    await world.broker.call('pause', {});
    await pause(downMs);
    await world.resume();
  },
};

function restart(browser, downMs, restoresTabs) {
  browser.kill();
  setTimeout(() => browser.start(restoresTabs), downMs);
}

const IN_BROWSER = {
  killWorker: (browser) => browser.killWorker(),
  reloadExtension: (browser) => browser.reloadExtension(),
  killBrowser: (browser, { downMs }) => restart(browser, downMs, false),
  killBrowserAndRestore: (browser, { downMs }) => restart(browser, downMs, true),
  /** Its pages live on, out of the broker's reach. */
  cutOffBrowser(browser, { downMs }) {
    setFor(downMs, browser, 'isCutOff', true);
    browser.killWorker();
  },
  /** The profile comes back without its label, and perhaps in another account. */
  async forgetProvider(browser, { downMs }, world) {
    browser.kill();
    await pause(downMs);
    await world.broker.call('providers', { forget: browser.providerId });
    if (world.isStormy) browser.account = world.pick(FIRST_ACCOUNT, OTHER_ACCOUNT);
    browser.start(false);
    await pause(downMs + 8000);
    await world.label();
  },
};

const IN_TAB = {
  closeTab: (tab, browser) => browser.closeTab(tab),
  discardTab: (tab, browser) => browser.discardTab(tab),
  reloadTab: (tab, browser) => browser.reloadTab(tab),
  viewTab: (tab, browser) => browser.viewTab(tab),
  pressRetry: (tab) => tab.document?.pressRetry(),
  startTemporaryChat: (tab, _, { prompt }) => tab.document?.startTemporaryChat(prompt),
};

export function deal(world, fault, at) {
  const { kind } = fault;
  const { browser, tab } = at;
  if (kind in ON_SITE_OR_MACHINE) ON_SITE_OR_MACHINE[kind](world, fault, at);
  else if (!browser.isRunning) return;
  else if (kind in IN_BROWSER) IN_BROWSER[kind](browser, fault, world);
  else if (tab && browser.tabs.get(tab.tabId) === tab) IN_TAB[kind](tab, browser, fault);
}
