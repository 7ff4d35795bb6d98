// Every way in which a run is disturbed. Each gives false if there was nothing to hit.
import { execFileSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';

/** A DevTools call into a tab that closes at that moment may never be answered. */
const MISS_MS = 3000;
const LONGEST_FREEZE_MS = 3000;
const LONGEST_REFUSAL_MS = 400;

const lands = (blow) =>
  Promise.race([
    blow.then(
      () => true,
      () => false,
    ),
    pause(MISS_MS, false, { ref: false }),
  ]);

const onTab = (hit) => async (rig, random) => {
  const tab = random.pick((await rig.browser.tabs()).filter(({ url }) => url.startsWith('https://chatgpt.com/')));
  return tab !== undefined && lands(hit(rig.browser, tab, random));
};

/** Only a child of the run's own browser. */
async function killHost({ browser }) {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' }).split('\n');
  const host = processes
    .map((line) => line.trim().split(/\s+/))
    .find(([parent, , ...args]) => Number(parent) === browser.pid && args.some((arg) => arg.endsWith('/host.js')));
  if (!host) throw new Error('No host is running.');
  process.kill(Number(host[1]), 'SIGKILL');
}

async function freeze(browser, tab, random) {
  await browser.freezeTab(tab);
  void pause(random.below(LONGEST_FREEZE_MS)).then(() => lands(browser.thawTab(tab)));
}

/** For a moment, ChatGPT refuses every send. */
const refuse =
  (settings) =>
  async ({ site }, random) => {
    site.configure(settings);
    await pause(LONGEST_REFUSAL_MS / 2 + random.below(LONGEST_REFUSAL_MS / 2));
    site.configure({ session: 'active', challenge: 'none', sendFault: 'none' });
    return true;
  };

export const REFUSALS = {
  'expired session': refuse({ session: 'expired' }),
  challenge: refuse({ challenge: 'send' }),
  'rate limit': refuse({ sendFault: 'rateLimit' }),
};

export const KILLS = {
  broker: (rig) => rig.killBroker().then(() => true),
  host: (rig) => lands(killHost(rig)),
  worker: (rig) => lands(rig.browser.killWorker()),
  'tab crash': onTab((browser, tab) => browser.crashTab(tab)),
  'tab close': onTab((browser, tab) => browser.closeTab(tab)),
  browser: (rig, random) => rig.restartBrowser({ restoreTabs: random.percent(50) }).then(() => true),
  'extension reload': (rig) => lands(rig.browser.reloadExtension()),
  freeze: onTab(freeze),
  discard: onTab((browser, tab) => browser.discardTab(tab)),
};

/** The others need Chromium's DevTools. */
export const FIREFOX_KILLS = ['broker', 'host', 'tab close', 'browser'];
