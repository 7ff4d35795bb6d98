import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { locateHome } from '../../../broker/home.js';
import {
  checkInstallation,
  installServices,
  removeSetup,
  setup,
  uninstallServices,
} from '../../../broker/setup/index.js';
import { blockingPolicies } from '../../../broker/setup/obstacles.js';
import { madeUpMachine } from './machine.js';

// As macOS refuses a browser's profile to other programs.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  function statSync(path, options) {
    if (!String(path).endsWith('Support/Vivaldi/Local State') || !fs.existsSync(path))
      return fs.statSync(path, options);
    throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
  }
  return { ...fs, statSync };
});

const AWKWARD = 'a "b" $HOME %h <&> \\n';
const has = (program) => !spawnSync(program, ['--version']).error;
const fakeNode = (version) => `#!/bin/sh\n[ "$1" = --version ] && echo ${version} || echo "${version} ran $1"\n`;

test.for([
  ['a link that led to it', ['brew/bin/node'], 'brew/bin/node'],
  ['a version beside it', [], 'Cellar/node/24.1.0_1/bin/node'],
])('with its Node gone, the host finds %s, and passes over one that is too old', ([, aliases, next]) => {
  const { platform, put, root, home } = madeUpMachine('darwin');
  put('Cellar/node/18.0.0/bin/node', fakeNode('v18.0.0'));
  put(next, fakeNode('v24.1.0'));
  const paths = { node: join(root, 'Cellar/node/22.0.0/bin/node'), aliases: aliases.map((path) => join(root, path)) };
  const wrapper = put('host', platform.launcher(locateHome(home), 'host.js', paths));
  expect(execFileSync(wrapper, { env: {}, encoding: 'utf8' })).toBe(`v24.1.0 ran ${home}/runtime/host.js\n`);
});

test('on macOS, a refused profile shows a browser, and a protected home and a managed preference are named', async () => {
  const programs = { plutil: (args) => readFileSync(args.at(-1), 'utf8') };
  const { platform, put, machine } = madeUpMachine('darwin', { programs });
  put('Zoë Ł/Library/Application Support/Vivaldi/Local State');
  put('Library/Managed Preferences/Zoë Ł/com.vivaldi.Vivaldi.plist', '{"ExtensionDeveloperModeSettings":1}');
  const home = join(machine.userHome, 'Documents/tt');
  expect(await setup({ home }, platform)).toMatchObject({
    browsers: ['vivaldi'],
    notes: [expect.stringContaining(`from reading ${home}`)],
  });
  expect((await checkInstallation({ home }, platform)).filter(({ status }) => status === 'broken')).toMatchObject([
    { name: 'policy', detail: expect.stringContaining('ExtensionDeveloperModeSettings') },
    { name: 'folder' },
  ]);
});

test.for([
  [{ NativeMessagingUserLevelHosts: false }, ['NativeMessagingUserLevelHosts']],
  [{ NativeMessagingBlocklist: ['tabtether.host'] }, ['NativeMessagingBlocklist']],
  [{ NativeMessagingBlocklist: ['*'], NativeMessagingAllowlist: ['tabtether.host'] }, []],
  [{ NativeMessagingBlocklist: ['other'], NativeMessagingUserLevelHosts: true }, []],
  [{ DeveloperToolsAvailability: 2 }, ['DeveloperToolsAvailability']],
  [{ DeveloperToolsAvailability: 2, ExtensionDeveloperModeSettings: 0 }, []],
  [{ ExtensionInstallBlocklist: ['*'] }, ['ExtensionInstallBlocklist']],
])('of the policies %j, %j block the set-up', ([policies, names]) => {
  expect(blockingPolicies(policies).map((sentence) => sentence.split(' ')[0])).toEqual(names);
});

test("on Linux, one browser's policy is a fault only until another has connected; each gets its own manifest", async () => {
  const { platform, put, home } = madeUpMachine('linux');
  put('usr/bin/chromium');
  put('opt/firefox/firefox');
  put('etc/chromium/policies/managed/work.json', '{"NativeMessagingBlocklist":["*"]}');
  await setup({ home }, platform);
  const policy = async (isConnected) =>
    (await checkInstallation({ home, isConnected }, platform)).find(({ name }) => name === 'policy');
  const detail = expect.stringContaining('In Chromium, the policy NativeMessagingBlocklist');
  expect([await policy(false), await policy(true)]).toMatchObject([
    { status: 'broken', detail },
    { status: 'ok', detail },
  ]);
  const backgroundIn = (folder) =>
    Object.keys(JSON.parse(readFileSync(join(home, folder, 'manifest.json'), 'utf8')).background);
  expect(['extension', 'extension-firefox'].map(backgroundIn)).toEqual([
    ['service_worker'],
    ['service_worker', 'scripts'],
  ]);
});

test.skipIf(!has('systemd-analyze'))('systemd accepts the units, and removing the set-up takes them away', async () => {
  const { platform, put, root, calls } = madeUpMachine('linux', { programs: { systemctl: () => '' } });
  const home = join(root, AWKWARD);
  const { installed } = await installServices({ home, browser: put('chrome'), account: AWKWARD }, platform);
  const env = { ...process.env, XDG_RUNTIME_DIR: root, HOME: root };
  const verified = spawnSync('systemd-analyze', ['verify', ...installed], { env, encoding: 'utf8' });
  expect([verified.status, verified.stderr.match(/.*tabtether.*/g)]).toEqual([0, null]);
  expect(readFileSync(installed[1], 'utf8')).toContain('"--account=a \\"b\\" $$HOME %%h <&> \\\\n"');
  expect(calls.filter(([, , verb]) => verb === 'restart').map((words) => words.at(-1))).toEqual(
    installed.map((file) => basename(file)),
  );

  expect((await removeSetup({ home }, platform)).removed).toEqual(expect.arrayContaining(installed));
  expect(calls).toContainEqual(['systemctl', '--user', 'disable', '--now', basename(installed[0])]);
  expect(installed.filter(existsSync)).toEqual([]);
});

test.skipIf(!has('python3'))("launchd's property lists parse, with every word as it was given", async () => {
  const { platform, put, home, calls } = madeUpMachine('darwin', { programs: { launchctl: () => '' } });
  const options = { home, browser: put('chrome'), account: AWKWARD, headless: true, args: ['--lang=en'] };
  const { installed } = await installServices(options, platform);
  const read = 'import json, plistlib, sys; print(json.dumps([plistlib.load(open(f, "rb")) for f in sys.argv[1:]]))';
  const command = ['/bin/sh', join(home, 'runtime/tabtether')];
  const flags = [`--browser=${options.browser}`, `--account=${AWKWARD}`, '--headless', '--', '--lang=en'];
  expect(JSON.parse(execFileSync('python3', ['-c', read, ...installed], { encoding: 'utf8' }))).toMatchObject([
    { Label: 'tabtether-broker', KeepAlive: true, ProgramArguments: [...command, 'broker', '--wait'] },
    { Label: 'tabtether-browser', ProgramArguments: [...command, 'browser', ...flags] },
  ]);
  expect(calls).toContainEqual(['launchctl', 'bootstrap', 'gui/501', installed[0]]);
  expect(uninstallServices({ home }, platform).removed).toEqual(installed.toReversed());
  expect(uninstallServices({ home }, platform).removed).toEqual([]);
});

test('a service manager that refuses is named, with its command', async () => {
  const { platform, home } = madeUpMachine('linux');
  await expect(installServices({ home }, platform)).rejects.toMatchObject({
    code: 'service_failed',
    message: expect.stringContaining('`systemctl --user daemon-reload` failed: refused'),
  });
});
