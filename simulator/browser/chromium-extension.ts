import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TabRef } from './chromium-tabs.js';
import type { DevTools, Script, Target } from './devtools.js';
import { until } from './process-group.js';

const isWorker = ({ type, url }: Target) => type === 'service_worker' && url.startsWith('chrome-extension://');

export function extensionControls(devtools: DevTools, extensionDir: string | undefined) {
  /** Waits for the worker of the loaded extension, whose script path tells it from the browser's own. */
  function worker(unlike?: Target): Promise<Target> {
    if (!extensionDir) throw new Error('This browser was launched without an extension.');
    const manifest = JSON.parse(readFileSync(join(extensionDir, 'manifest.json'), 'utf8'));
    const path = join('/', manifest.background.service_worker);
    const wanted = (target: Target) =>
      isWorker(target) && new URL(target.url).pathname === path && target.targetId !== unlike?.targetId;
    return until("the extension's worker", async () => (await devtools.targets()).find(wanted));
  }

  async function evaluateInWorker<Arg, Result>(fn: Script<Arg, Result>, arg?: Arg): Promise<Awaited<Result>> {
    const { targetId } = await worker();
    await until("the worker's start", () => devtools.evaluate(targetId, 'Boolean(globalThis.chrome?.runtime)'));
    return devtools.evaluate(targetId, fn, arg);
  }

  /** The id that extensions know the tab by, found by giving it a unique title for a moment. */
  async function extensionTabId(tab: TabRef): Promise<number> {
    const title = await devtools.evaluate<never, string>(tab.id, 'document.title');
    const setTitle = (text: string) => devtools.evaluate(tab.id, `document.title = ${JSON.stringify(text)}`);
    await setTitle(tab.id);
    const query = `chrome.tabs.query({ title: '${tab.id}' }).then(([tab]) => tab?.id)`;
    const id = await until('the extension to see the tab', () => evaluateInWorker<never, number | undefined>(query));
    await setTitle(title);
    return id;
  }

  return {
    evaluateInWorker,
    extensionTabId,
    extensionId: async () => new URL((await worker()).url).host,

    /** Needs the extension, since only it can discard. Gives the tab's new extension id. */
    async discardTab(tab: TabRef): Promise<number> {
      return evaluateInWorker<never, number>(`chrome.tabs.discard(${await extensionTabId(tab)}).then((tab) => tab.id)`);
    },

    /** The worker stays down until an event wakes it. */
    async killWorker(): Promise<void> {
      await devtools.send('Target.closeTarget', { targetId: (await worker()).targetId });
    },

    async reloadExtension(): Promise<void> {
      const old = await worker();
      await evaluateInWorker('void setTimeout(() => chrome.runtime.reload())');
      await worker(old);
    },
  };
}
