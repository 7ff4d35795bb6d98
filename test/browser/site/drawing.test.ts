import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startDesktop } from '../../support/desktop.js';
import { startRig, until } from '../../support/rig.js';

const scratch = mkdtempSync(join(tmpdir(), 'desk-'));
let desktop;
beforeAll(async () => {
  desktop = await startDesktop(scratch);
});
afterAll(() => {
  desktop?.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** The page hydrates, opens its menu, names a step and sends only while it is drawn. */
async function expectTurnInFreshTab(rig) {
  await rig.closeSiteTabs();
  rig.site.reset();
  const { state, error } = await rig.turn({ prompt: 'Hello', effort: 'High' });
  expect(state, error?.message).toBe('done');
  expect(rig.site.messages).toMatchObject([{ effort: 'extended' }]);
}

/** As a password manager does, it puts a frame of its own into every page. */
function writeFramingExtension() {
  const dir = join(scratch, 'framing');
  const matches = ['https://chatgpt.com/*'];
  const manifest = {
    manifest_version: 3,
    name: 'Framing',
    version: '1',
    content_scripts: [{ matches, js: ['add.js'], run_at: 'document_end' }],
    web_accessible_resources: [{ matches, resources: ['frame.html'] }],
  };
  mkdirSync(dir);
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'frame.html'), 'A frame');
  const frame = "Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('frame.html') })";
  writeFileSync(join(dir, 'add.js'), `document.documentElement.append(${frame});`);
  return dir;
}

describe('Chromium in a window', () => {
  let rig;
  let window;
  beforeAll(async () => {
    const browserFlags = ['--window-position=0,0', '--window-size=900,600', '--test-type'];
    rig = await startRig({ launch: { display: desktop.display }, browserFlags });
    window = await until(desktop.activeWindow);
  });
  afterAll(() => rig?.close());

  const inWorker = (fn) => rig.browser.evaluateInWorker(fn);
  const isCancelled = () => inWorker(async () => (await chrome.storage.session.get()).isDebuggerCancelled);

  test('sends while it is covered and while it is minimised, and never takes the keyboard', async () => {
    const cover = await desktop.cover();
    await expectTurnInFreshTab(rig);
    desktop.xdotool('windowminimize', '--sync', window);
    await expectTurnInFreshTab(rig);
    expect(desktop.activeWindow()).toBe(cover);
    desktop.xdotool('windowactivate', '--sync', window);
  });

  test("a person's own tab is not drawn, and ours is let go after its work", async () => {
    const persons = await rig.browser.openTab(rig.site.url, { background: true });
    const ours = (await rig.siteTabs()).find(({ id }) => id !== persons.id);
    await rig.browser.waitFor(ours, () => document.hidden);
    const look = () => [document.hidden, document.querySelector('.ProseMirror'), /native/.test(requestAnimationFrame)];
    expect(await rig.browser.evaluate(persons, look)).toEqual([true, null, true]);
  });

  test("sends with another extension's frame in the page", async () => {
    const { id } = await rig.browser.send('Extensions.loadUnpacked', { path: writeFramingExtension() });
    await expectTurnInFreshTab(rig);
    const [tab] = await rig.siteTabs();
    expect(await rig.browser.evaluate(tab, () => document.querySelector('iframe').src)).toContain(id);
    await rig.browser.send('Extensions.uninstall', { id });
  });

  test('sends where the debugger makes the page visible but brings it hardly a frame', async ({ onTestFinished }) => {
    await inWorker(() => {
      const send = chrome.debugger.sendCommand;
      chrome.debugger.sendCommand = async (tab, method, params) => {
        if (method !== 'Page.startScreencast') await send(tab, method, params);
      };
      globalThis.restore = () => Object.assign(chrome.debugger, { sendCommand: send });
    });
    onTestFinished(() => inWorker(() => void restore()));
    await expectTurnInFreshTab(rig);
  });

  test("sends after the debugger's bar is dismissed, and does not bring it back", async () => {
    await expectTurnInFreshTab(rig);
    // The bar's closing cross, which does what its Cancel does.
    await until(() => desktop.xdotool('mousemove', '--window', window, 872, 112, 'click', 1) || isCancelled());
    await inWorker(() => {
      globalThis.attachments = 0;
      chrome.debugger.attach = async () => void attachments++;
    });
    await expectTurnInFreshTab(rig);
    expect(await inWorker(() => attachments)).toBe(0);
  });

  test('says so where the browser withholds access to the site', async () => {
    const id = await rig.browser.extensionId();
    const settings = await rig.browser.openTab('chrome://extensions');
    const allow = (hostAccess) =>
      rig.browser.evaluate(settings, (change) => chrome.developerPrivate.updateExtensionConfiguration(change), {
        extensionId: id,
        hostAccess,
      });
    await rig.closeSiteTabs();
    await allow('ON_CLICK');
    const { failure } = await rig.client.targets.openBootstrap(rig.site.url, 'withheld');
    expect(failure).toMatchObject({ code: 'site_access_withheld', humanAction: 'grant_permission' });
    const { key } = await rig.client.ask({ prompt: 'Later' });
    await rig.awaitTurn(key, ({ error }) => error?.code === 'site_access_withheld');
    await allow('ON_ALL_SITES');
    expect((await rig.client.wait(key, { timeoutMs: 60_000 })).state).toBe('done');
  });
});

test('Firefox sends while its window is minimised', async ({ onTestFinished }) => {
  const rig = await startRig({ browser: 'firefox', launch: { display: desktop.display } });
  onTestFinished(() => rig.close());
  const window = await until(() => desktop.xdotool('search', '--onlyvisible', '--class', 'firefox'));
  desktop.xdotool('windowminimize', '--sync', window);
  const active = desktop.activeWindow();
  await expectTurnInFreshTab(rig);
  expect(desktop.activeWindow()).toBe(active);
});
