import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { startSimulator } from '../../../simulator/index.js';
import { launchLightBrowser } from '../../support/light-browser.js';

/** Runs in the page: all that the witness reads there. */
function readAll() {
  return {
    layout: page.layout(),
    blocker: page.blocker()?.code,
    hasStop: !!page.stopButton(),
    draft: page.composer()?.text(),
    sendEnabled: page.composer()?.sendButton()?.enabled,
    conversationId: page.markupConversationId(),
    exchanges: page.exchanges().map((exchange) => ({
      id: exchange.userMessageId,
      prompt: exchange.prompt(),
      status: exchange.status(),
      hasReply: exchange.hasReply(),
      answer: exchange.answer(),
      trouble: exchange.trouble()?.code,
    })),
  };
}

/** One simulator and one confined browser for a test file. Tabs open hidden, with the witness as the global `page`. */
export function useRig() {
  const scratch = mkdtempSync(join(tmpdir(), 'page-'));
  const tabs = [];
  let browser;
  let script;
  let fixtureTab;

  async function inject(tab) {
    await browser.waitFor(tab, () => location.protocol === 'https:' && document.readyState === 'complete');
    await browser.evaluate(tab, (code) => void new Function(code)(), script);
    const run = (fn, arg) => browser.evaluate(tab, fn, arg);
    const waitFor = (fn, arg) => browser.waitFor(tab, fn, arg);
    const read = () => run(readAll);
    return {
      run,
      waitFor,
      read,
      last: async () => (await read()).exchanges.at(-1),
      write: (text) => run((text) => page.composer().write(text), text),
      async send(text) {
        const outcome = await this.write(text);
        if (outcome !== 'written') throw new Error(`The prompt was ${outcome}.`);
        await waitFor(() => page.composer().sendButton()?.enabled);
        await run(() => page.composer().sendButton().click());
      },
    };
  }

  const rig = {
    site: undefined,
    async open(settings = {}, url = rig.site.url) {
      rig.site.configure(settings);
      tabs.push(await browser.openTab(url, { background: true }));
      return inject(tabs.at(-1));
    },
    async openReady(settings, url) {
      const tab = await rig.open(settings, url);
      await tab.waitFor(() => !!page.composer());
      return tab;
    },
    /** Shows fixed markup, in one tab that all such tests share. */
    async show(html) {
      if (!fixtureTab) {
        fixtureTab = await inject(await browser.openTab(rig.site.url, { background: true }));
        await fixtureTab.waitFor(() => !!page.composer());
      }
      await fixtureTab.run((html) => {
        document.body = new DOMParser().parseFromString(html, 'text/html').body;
        page.overrideSelectors({});
      }, html);
      return fixtureTab;
    },
  };

  beforeAll(async () => {
    const entryPoints = [join(import.meta.dirname, 'in-page.ts')];
    const bundle = await build({ entryPoints, bundle: true, minify: true, write: false });
    script = bundle.outputFiles[0].text;
    rig.site = await startSimulator({ needsDrawing: false, readLimits: false });
    browser = await launchLightBrowser(rig.site, scratch);
  });
  afterEach(async () => {
    for (const tab of tabs.splice(0)) await browser.closeTab(tab);
    rig.site.reset();
  });
  afterAll(async () => {
    await browser?.close();
    await rig.site?.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
  return rig;
}
