import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../simulator/index.js';
import { LIGHT_BROWSER } from '../support/light-browser.js';
import { installOtherBuild, OTHER_BUILD, THIS_BUILD } from '../support/other-build.js';
import { startRig } from '../support/rig.js';

async function startWithOtherBuild() {
  const rig = await startRig({ browser: false });
  onTestFinished(() => rig.close());
  const { site, scratch, homeDir, env } = rig;
  const [folder, profileDir] = [join(scratch, 'package'), join(scratch, 'profile')];
  const otherCli = installOtherBuild(folder);
  const setup = ['setup', '--user-data-dir', profileDir, '--json'];
  return {
    rig,
    folder,
    setUpThis: async () => (await rig.cli(setup)).json,
    setUpOther: async () =>
      JSON.parse((await promisify(execFile)(process.execPath, [otherCli, ...setup], { env })).stdout),
    async launch(extensionDir) {
      const options = { site, extensionDir, profileDir, homeDir, env: { TMPDIR: scratch }, args: LIGHT_BROWSER };
      const browser = await launchChromium(options);
      onTestFinished(() => browser.kill());
      return browser;
    },
  };
}

test('`setup` alone upgrades the broker and the extension in mid-answer, and nothing is lost', async () => {
  const { rig, folder, setUpThis, setUpOther, launch } = await startWithOtherBuild();
  const { extensionDir } = await setUpOther();
  rmSync(folder, { recursive: true });
  const browser = await launch(extensionDir);
  const writing = rig.site.nextTurn().write('Before, ');
  await rig.client.ask({ key: 'first', prompt: 'Hello' });
  await rig.awaitTurn('first', ({ partial }) => partial);
  await rig.client.ask({ key: 'second', after: 'first', prompt: 'Go on' });
  const runs = (build) => ({ build, providers: [{ build, connected: true }], attention: [] });
  expect(await rig.client.status()).toMatchObject(runs(OTHER_BUILD));

  expect(await setUpThis()).toMatchObject({ extensionDir, steps: [], notes: [expect.stringContaining('Upgraded')] });
  const status = await rig.client.status();
  expect(status).toMatchObject(runs(THIS_BUILD));
  writing.finish('and after.');
  const [first, second] = await Promise.all(
    ['first', 'second'].map((key) => rig.client.wait(key, { timeoutMs: 60_000 })),
  );
  expect(first).toMatchObject({ state: 'done', answer: { markdown: 'Before, and after.' } });
  expect(second).toMatchObject({ state: 'done', conversationId: first.conversationId });
  expect(rig.site.requests).toHaveLength(2);

  await setUpThis();
  expect((await rig.client.status()).brokerPid).toBe(status.brokerPid);
  const { hostScript } = JSON.parse(readFileSync(join(rig.home, 'setup.json'), 'utf8'));
  const command = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(status.brokerPid)], { encoding: 'utf8' });
  expect(command).toContain(join(hostScript, '../daemon.js'));
  expect(hostScript).toContain(join(rig.home, 'runtime'));
  // The earlier build's tabs are still known as tabtether's own.
  await rig.configure({ tabs: { idleMs: 100 } });
  await expect.poll(async () => (await browser.tabs()).filter(({ url }) => url.includes('/c/'))).toEqual([]);
});

test('an extension of another build gets no command, and everything that a person looks at says why', async () => {
  const { rig, folder, setUpThis, launch } = await startWithOtherBuild();
  await setUpThis();
  await rig.client.ask({ key: 'waits', prompt: 'Hello' });
  const browser = await launch(folder);
  const mismatch = { code: 'version_mismatch', fix: expect.stringContaining('reload tabtether') };
  await expect.poll(() => rig.client.status()).toMatchObject({ providers: [], attention: [mismatch] });
  expect((await rig.client.show('waits')).turn).toMatchObject({
    state: 'queued',
    waitingFor: 'browser',
    error: mismatch,
  });

  const repeatedSetup = setUpThis();
  expect((await rig.cli(['status'])).stdout).toContain('reload tabtether');
  const { checks } = (await rig.cli(['doctor', '--json'])).json;
  expect(checks.filter(({ status }) => status === 'broken')).toMatchObject([
    { name: 'loaded extension', fix: mismatch.fix },
  ]);
  const popup = await browser.openTab(`chrome-extension://${await browser.extensionId()}/dist/extension/ui/popup.html`);
  await expect.poll(() => browser.evaluate(popup, 'document.body.innerText')).toContain('reload tabtether');
  expect((await repeatedSetup).steps).toEqual([expect.stringMatching(/^Reload tabtether/)]);
  expect([rig.site.pageLoads, rig.site.requests]).toEqual([[], []]);
});
