import { execFile, execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { dialBroker } from '../../broker/client/reach-broker.js';
import { locateHome } from '../../broker/home.js';
import { inPackage } from '../../broker/package-root.js';
import { launchChromium } from '../../simulator/index.js';
import { releasedBuild } from '../support/released.js';
import { startRig, until } from '../support/rig.js';

test('an upgrade from the release in mid-answer loses nothing, and then outlives its package', async () => {
  const rig = await startRig({ browser: false });
  onTestFinished(() => rig.close());
  const { site, scratch, home, homeDir } = rig;
  const [folder, profileDir] = [join(scratch, 'package'), join(scratch, 'profile')];
  function install(source) {
    rmSync(folder, { recursive: true, force: true });
    for (const part of ['package.json', 'manifest.json', 'dist/node', 'dist/extension']) {
      cpSync(join(source, part), join(folder, part), { recursive: true });
    }
    symlinkSync(inPackage('node_modules'), join(folder, 'node_modules'));
  }
  async function tabtether(...words) {
    const args = [join(folder, 'dist/node/cli.js'), '--json', ...words];
    return JSON.parse((await promisify(execFile)(process.execPath, args, { env: rig.env })).stdout);
  }

  // The release must make the journal itself.
  await rig.cli(['broker', 'stop']);
  for (const file of ['journal.db', 'journal.db-wal', 'journal.db-shm', 'stopped'])
    rmSync(join(home, file), { force: true });
  writeFileSync(join(home, 'config.json'), JSON.stringify({ pacing: { minGapMs: 0 } }));
  install(await releasedBuild());
  const { extensionDir } = await tabtether('setup', '--user-data-dir', profileDir);
  const browser = await launchChromium({ site, extensionDir, profileDir, homeDir, env: { TMPDIR: scratch } });
  onTestFinished(() => browser.kill());
  const writing = site.nextTurn().write('Before, ');
  await tabtether('ask', '--detach', '--key', 'first', 'Hello');
  await until(async () => (await tabtether('show', 'first')).turn.partial);
  await tabtether('ask', '--detach', '--key', 'second', '--after', 'first', 'Go on');
  const groups = () => browser.evaluateInWorker('chrome.tabGroups.query({})');
  expect(await groups()).toHaveLength(1);

  install(inPackage());
  expect(await tabtether('setup', '--user-data-dir', profileDir)).toMatchObject({ extensionDir });
  await tabtether('broker', 'stop');
  rmSync(folder, { recursive: true });
  await browser.reloadExtension();
  // With no client to start it, the broker can only be the browser's.
  rmSync(join(home, 'stopped'));
  (await until(() => dialBroker(locateHome(home)), 'a broker')).destroy();
  writing.finish('and after.');

  const [first, second] = await Promise.all(
    ['first', 'second'].map((key) => rig.client.wait(key, { timeoutMs: 60_000 })),
  );
  expect(first).toMatchObject({ state: 'done', answer: { markdown: 'Before, and after.' } });
  expect(second).toMatchObject({ state: 'done', conversationId: first.conversationId });
  expect(site.requests).toHaveLength(2);
  expect(await groups()).toEqual([]);

  const { hostScript } = JSON.parse(readFileSync(join(home, 'setup.json'), 'utf8'));
  const { brokerPid } = await rig.client.status();
  const command = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(brokerPid)], { encoding: 'utf8' });
  expect(command).toContain(join(hostScript, '../daemon.js'));
  expect(hostScript).toContain(join(home, 'runtime'));
  // The release's tabs are still known as tabtether's own.
  await rig.configure({ tabs: { idleMs: 100 } });
  await expect.poll(async () => (await browser.tabs()).filter(({ url }) => url.includes('/c/'))).toEqual([]);
});
