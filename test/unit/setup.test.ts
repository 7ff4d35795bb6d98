import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findLaunchableChromium } from '../../broker/setup/find-chromium.js';
import { checkInstallation, removeSetup, setup } from '../../broker/setup/index.js';

// Only the browsers that a test installs in its scratch HOME may be found.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const isSystemBrowser = (path) =>
    /^\/(opt\/(google|microsoft|brave|vivaldi|firefox)|snap|var\/lib\/flatpak|Applications|usr\/bin\/chromium)/.test(
      path,
    );
  return {
    ...fs,
    accessSync: (path, mode) => fs.accessSync(isSystemBrowser(path) ? '' : path, mode),
    existsSync: (path) => !isSystemBrowser(path) && fs.existsSync(path),
  };
});

const HOST = 'tabtether.host.json';
const { platform, execPath } = process;
let user;
const inUser = (...parts) => join(user, ...parts);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const pretend = (name, value) => Object.defineProperty(process, name, { value });
const brokenChecks = async () => (await checkInstallation()).filter(({ status }) => status !== 'ok');

function put(path, content = '#!/bin/sh\n') {
  mkdirSync(dirname(inUser(path)), { recursive: true });
  writeFileSync(inUser(path), content, { mode: 0o755 });
  return inUser(path);
}

beforeEach(() => {
  user = mkdtempSync(join(tmpdir(), 'tt-'));
  vi.stubEnv('HOME', user);
  vi.stubEnv('PATH', inUser('bin'));
  for (const name of ['TABTETHER_HOME', 'TABTETHER_CHROMIUM', 'XDG_CONFIG_HOME', 'WSL_DISTRO_NAME'])
    vi.stubEnv(name, undefined);
  pretend('platform', 'linux');
});

afterEach(() => {
  pretend('platform', platform);
  pretend('execPath', execPath);
  vi.unstubAllEnvs();
  rmSync(user, { recursive: true });
});

describe('finding browsers', () => {
  test.for([
    ['linux', 'chrome', 'bin/google-chrome-stable', '.config/google-chrome/NativeMessagingHosts'],
    ['linux', 'chromium', 'bin/chromium', '.config/chromium/NativeMessagingHosts'],
    ['linux', 'edge', 'bin/microsoft-edge', '.config/microsoft-edge/NativeMessagingHosts'],
    ['linux', 'brave', 'bin/brave-browser', '.config/BraveSoftware/Brave-Browser/NativeMessagingHosts'],
    ['linux', 'vivaldi', '.config/vivaldi/Local State', '.config/vivaldi/NativeMessagingHosts'],
    ['linux', 'firefox', 'bin/firefox-esr', '.mozilla/native-messaging-hosts'],
    ['darwin', 'chrome', 'Google Chrome.app/Contents/MacOS/Google Chrome', 'Google/Chrome'],
    ['darwin', 'chromium', 'Chromium.app/Contents/MacOS/Chromium', 'Chromium'],
    ['darwin', 'edge', 'Microsoft Edge.app/Contents/MacOS/Microsoft Edge', 'Microsoft Edge'],
    ['darwin', 'brave', 'Brave Browser.app/Contents/MacOS/Brave Browser', 'Google/Chrome'],
    ['darwin', 'vivaldi', 'Vivaldi.app/Contents/MacOS/Vivaldi', 'Vivaldi'],
    ['darwin', 'firefox', 'Firefox.app/Contents/MacOS/firefox', 'Mozilla'],
  ])('on %s, %s', async ([system, name, sign, folder]) => {
    pretend('platform', system);
    const isMac = system === 'darwin';
    put(isMac ? join('Applications', sign) : sign);
    const { browsers, steps, extensionDir } = await setup();
    expect(browsers).toEqual([name]);
    const hosts = isMac ? inUser('Library/Application Support', folder, 'NativeMessagingHosts') : inUser(folder);
    expect(readJson(join(hosts, HOST))).toMatchObject({
      path: inUser('.tabtether/native-host'),
      ...(name === 'firefox'
        ? { allowed_extensions: ['extension@tabtether'] }
        : { allowed_origins: [expect.stringMatching(/^chrome-extension:\/\/[a-p]{32}\/$/)] }),
    });
    expect(steps[1]).toContain(name === 'firefox' ? 'Load Temporary Add-on' : 'Load unpacked');
    expect(steps[1]).toContain(isMac ? 'Cmd+Shift+G' : 'Ctrl+L');
    expect(steps[1]).toContain(extensionDir);
  });

  test('a named browser is registered alone, even if it is not found', async () => {
    put('bin/chromium');
    vi.stubEnv('XDG_CONFIG_HOME', inUser('xdg'));
    expect(await setup({ browser: ' Google Chrome' })).toMatchObject({
      browsers: ['chrome'],
      notes: [expect.stringContaining('not found')],
    });
    expect(existsSync(inUser('xdg/google-chrome/NativeMessagingHosts', HOST))).toBe(true);
    expect(existsSync(inUser('xdg/chromium'))).toBe(false);
  });

  test('a user data folder is the only place that is written to', async () => {
    put('bin/chromium');
    await setup({ userDataDir: '~/profile' });
    expect(existsSync(inUser('profile/NativeMessagingHosts', HOST))).toBe(true);
    expect(existsSync(inUser('.config'))).toBe(false);
  });

  test('a sandboxed browser is named beside one that works, and never launched', async () => {
    put('bin/chromium-browser', '#!/bin/sh\nexec /snap/bin/chromium "$@"\n');
    put('.config/chromium/Local State');
    const edge = put('bin/microsoft-edge');
    expect(await setup()).toMatchObject({ browsers: ['edge'], notes: [expect.stringContaining('Chromium as a snap')] });
    expect(await findLaunchableChromium()).toBe(edge);
  });

  test.for([
    ['no browser', () => {}, {}, 'browser_missing', 'No supported browser'],
    ['FreeBSD', () => pretend('platform', 'freebsd'), {}, 'platform_unsupported', 'freebsd is not supported'],
    ['a snap', () => symlinkSync(put('bin/snap'), inUser('bin/firefox')), {}, 'platform_unsupported', 'snap is not'],
    [
      'a Flatpak',
      () => put('.local/share/flatpak/app/com.brave.Browser/current'),
      {},
      'platform_unsupported',
      'Flatpak',
    ],
    ['an unknown name', () => {}, { browser: 'safari' }, 'invalid_request', 'safari'],
    ['a Firefox profile', () => {}, { browser: 'firefox', userDataDir: '~/p' }, 'invalid_request', 'profile'],
  ])('%s is refused before anything is written', async ([, arrange, options, code, cause]) => {
    arrange();
    await expect(setup(options)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(existsSync(inUser('.tabtether'))).toBe(false);
  });
});

describe('with Chromium installed', () => {
  const registration = () => inUser('.config/chromium/NativeMessagingHosts', HOST);
  beforeEach(() => void put('bin/chromium'));

  test('the wrapper passes awkward paths on as text', async () => {
    const home = inUser('it\'s "$HOME" `a`\n;');
    pretend('execPath', put("no de's/node", '#!/bin/sh\nprintf "%s|" "$TABTETHER_HOME" "$@"'));
    await setup({ home });
    const printed = execFileSync(readJson(registration()).path, ['an origin'], { env: {}, encoding: 'utf8' });
    expect(printed.split('|')).toEqual([home, join(home, 'runtime/host.js'), 'an origin', '']);
    expect(statSync(home).mode & 0o777).toBe(0o700);
  });

  test('a repeat mends what differs and leaves the rest of a loaded folder untouched', async () => {
    const first = await setup();
    expect(await setup()).toEqual(first);
    const inodes = () => ['.', 'manifest.json'].map((file) => statSync(join(first.extensionDir, file)).ino);
    const before = inodes();
    const changed = put('.tabtether/extension/dist/extension/ui/popup.js', 'older');
    const retired = put('.tabtether/extension/dist/extension/retired.js');
    expect(await setup()).toEqual(first);
    expect(readFileSync(changed, 'utf8')).toBe(readFileSync('dist/extension/ui/popup.js', 'utf8'));
    expect(existsSync(retired)).toBe(false);
    expect(inodes()).toEqual(before);
  });

  test('a folder that cannot be written is named', async () => {
    await expect(setup({ userDataDir: put('a-file') })).rejects.toMatchObject({
      code: 'home_invalid',
      message: expect.stringContaining('a-file'),
    });
  });

  test('removal undoes every registration and keeps the journal', async () => {
    const { extensionDir } = await setup();
    await setup({ userDataDir: inUser('profile') });
    const journal = put('.tabtether/journal.db');
    await removeSetup();
    const made = [registration(), inUser('profile/NativeMessagingHosts', HOST), extensionDir];
    expect([...made, inUser('.tabtether/native-host'), journal].filter(existsSync)).toEqual([journal]);
    expect((await removeSetup()).removed).toEqual([]);
  });

  test('removal from one place keeps what the others need', async () => {
    await setup();
    await setup({ userDataDir: inUser('profile') });
    const { removed } = await removeSetup({ userDataDir: inUser('profile') });
    expect(removed).toEqual([inUser('profile/NativeMessagingHosts', HOST)]);
    expect(await brokenChecks()).toEqual([]);
  });

  test("taking a browser from another home is said, and that home's removal does not undo it", async () => {
    await setup();
    expect((await setup({ home: inUser('other') })).notes).toEqual([expect.stringContaining(inUser('.tabtether'))]);
    expect(await brokenChecks()).toMatchObject([{ detail: expect.stringContaining('serves another home') }]);
    await removeSetup();
    expect(readJson(registration()).path).toBe(inUser('other/native-host'));
  });

  test('removal deletes nothing in a folder that was never set up', async () => {
    const own = put('project/extension/main.js');
    await removeSetup({ home: inUser('project') });
    expect(existsSync(own)).toBe(true);
  });

  const editJson = (path, change) => put(path, JSON.stringify({ ...readJson(inUser(path)), ...change }));
  test.for([
    ['registration', 'No native host', () => removeSetup()],
    ['registration', 'is missing', () => rmSync(registration())],
    ['registration', 'cannot be run', () => rmSync(inUser('.tabtether/native-host'))],
    ['node', 'Node has moved', () => editJson('.tabtether/setup.json', { node: inUser('gone') })],
    ['package', 'package has moved', () => editJson('.tabtether/setup.json', { hostScript: inUser('gone') })],
    ['package', 'another copy', () => editJson('.tabtether/setup.json', { hostScript: put('old/dist/node/host.js') })],
    ['package', 'is damaged', () => rmSync(join(readJson(inUser('.tabtether/setup.json')).hostScript, '../daemon.js'))],
    ['extension', 'version 0.0.1', () => editJson('.tabtether/extension/manifest.json', { version: '0.0.1' })],
    ['extension', 'popup.js', () => put('.tabtether/extension/dist/extension/ui/popup.js')],
  ])('the %s check says "%s", and its fix works', async ([name, cause, damage]) => {
    await setup();
    await damage();
    expect(await brokenChecks()).toEqual([
      {
        name,
        status: 'broken',
        detail: expect.stringContaining(cause),
        fix: expect.stringContaining('tabtether setup'),
      },
    ]);
    await setup();
    expect(await brokenChecks()).toEqual([]);
  });
});
