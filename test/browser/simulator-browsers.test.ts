import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findFirefox, launchChromium, launchFirefox, startSimulator } from '../../simulator/index.js';

const scratch = mkdtempSync(join(tmpdir(), 'simulator-'));
const extensionDir = join(scratch, 'extension');
let site;

beforeAll(async () => {
  site = await startSimulator({ needsDrawing: false, readLimits: false });
  const manifest = {
    manifest_version: 3,
    name: 'probe',
    version: '1',
    host_permissions: ['https://chatgpt.com/*'],
    background: { service_worker: 'worker.js', scripts: ['worker.js'] },
    content_scripts: [{ matches: ['https://chatgpt.com/*'], js: ['content.js'] }],
  };
  mkdirSync(extensionDir);
  writeFileSync(join(extensionDir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(
    join(extensionDir, 'worker.js'),
    'self.run = Math.random(); chrome.runtime.onMessage.addListener((_m, _s, reply) => reply(1));',
  );
  writeFileSync(
    join(extensionDir, 'content.js'),
    "chrome.runtime.sendMessage(1).then(() => { document.body.dataset.probe = 'yes'; });",
  );
});
afterAll(async () => {
  await site?.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

async function launch(launcher, profile, options = {}) {
  const browser = await launcher({
    site,
    extensionDir,
    profileDir: join(scratch, profile),
    homeDir: scratch,
    ...options,
  });
  onTestFinished(() => browser.kill());
  return browser;
}

test('Chromium can lose its worker, its extension and its tabs', async () => {
  const browser = await launch(launchChromium, 'faults');
  const run = () => browser.evaluateInWorker(() => self.run);
  const runs = [await run()];
  await browser.killWorker();
  const tab = await browser.openTab(site.url, { background: true });
  await browser.waitFor(tab, () => document.body.dataset.probe);
  runs.push(await run());
  await browser.reloadExtension();
  runs.push(await run());
  expect(new Set(runs).size).toBe(3);

  const id = await browser.extensionTabId(tab);
  const seen = (id) => browser.evaluateInWorker((id) => chrome.tabs.get(id), id);
  await browser.freezeTab(tab);
  await expect.poll(() => seen(id)).toMatchObject({ frozen: true });
  await browser.thawTab(tab);
  await expect.poll(() => seen(id)).toMatchObject({ frozen: false });
  expect(await browser.evaluate(tab, () => document.hidden)).toBe(true);
  expect(await seen(await browser.discardTab(tab))).toMatchObject({ discarded: true });

  const doomed = await browser.openTab(site.url, { background: true });
  await browser.crashTab(doomed);
  await expect(browser.evaluate(doomed, () => 1)).rejects.toThrow(/crash/i);
  await browser.reloadTab(doomed);
  expect(await browser.evaluate(doomed, () => location.href)).toBe(site.url);
});

test('Chromium restores its tabs, and opens a debugging port on request', async () => {
  const { url } = site.createConversation();
  const first = await launch(launchChromium, 'restore');
  await first.openTab(url);
  await first.close();
  const second = await launch(launchChromium, 'restore', { restoreTabs: true, debuggingPort: true });
  await expect.poll(async () => (await second.tabs()).map((tab) => tab.url)).toContain(url);
  expect((await fetch(`${second.debuggingUrl}/json/version`)).ok).toBe(true);
});

test.skipIf(!findFirefox())('Firefox runs the extension and follows a turn over the socket', async () => {
  site.configure({ transport: 'websocket' });
  site.script('Over the socket');
  const browser = await launch(launchFirefox, 'firefox');
  const tab = await browser.openTab(`${site.url}?prompt=hello`, { background: true });
  await browser.waitFor(tab, () => document.body.dataset.probe && document.querySelector('[type=submit]') !== null);
  await browser.evaluate(tab, () => document.querySelector('[type=submit]').click());
  const answer = () => document.querySelector('[data-talvt-turn-state=complete] [data-response-body]')?.textContent;
  expect(await browser.waitFor(tab, answer)).toBe('Over the socket');
  await browser.close();
});
