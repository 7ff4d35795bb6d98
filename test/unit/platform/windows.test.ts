import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../../broker/home.js';
import { batchLauncher } from '../../../broker/platform/windows/batch.js';
import { runOutsideJob } from '../../../broker/platform/windows/leave-job.js';
import { makePrivate } from '../../../broker/platform/windows/pipe.js';
import { checkInstallation, installServices, removeSetup, setup } from '../../../broker/setup/index.js';
import { madeUpMachine, madeUpRegistry } from './machine.js';

const keyOf = (maker) => `HKCU\\Software\\${maker}\\NativeMessagingHosts\\tabtether.host`;
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const brokenChecks = async (home, platform) =>
  (await checkInstallation({ home }, platform)).filter(({ status }) => status !== 'ok');

function windows(listings) {
  const { keys, reg } = madeUpRegistry(listings);
  const env = (root) => ({ ProgramFiles: join(root, 'Program Files'), LOCALAPPDATA: join(root, 'Local') });
  return { keys, ...madeUpMachine('win32', { env, programs: { 'reg.exe': reg } }) };
}

test('each browser gets its key, another home is told apart, and removal undoes only our own', async () => {
  const { keys, put, platform, home, root } = windows();
  put('Program Files/Microsoft/Edge/Application/msedge.exe');
  put('Program Files/Mozilla Firefox/firefox.exe');
  put('Local/BraveSoftware/Brave-Browser/User Data/Local State');
  expect((await setup({ home }, platform)).browsers).toEqual(['edge', 'brave', 'firefox']);
  expect([...keys.keys()]).toEqual(['Microsoft\\Edge', 'Google\\Chrome', 'Mozilla'].map(keyOf));
  const path = join(home, 'native-host.bat');
  expect([...keys.values()].map(readJson)).toMatchObject([
    { path, allowed_origins: [expect.any(String)] },
    { path, allowed_origins: [expect.any(String)] },
    { path, allowed_extensions: ['extension@tabtether'] },
  ]);
  expect(await brokenChecks(home, platform)).toEqual([]);

  const taken = await setup({ home: join(root, 'other'), browser: 'edge' }, platform);
  expect(taken.notes).toEqual([expect.stringContaining('Edge served the home')]);
  await removeSetup({ home }, platform);
  expect([...keys.keys()]).toEqual([keyOf('Microsoft\\Edge')]);
  expect(existsSync(path)).toBe(false);
  await expect(installServices({ home }, platform)).rejects.toMatchObject({ code: 'platform_unsupported' });
});

test("a policy in the registry is named, and the machine's wins over the user's", async () => {
  const key = 'Software\\Policies\\Google\\Chrome';
  const { put, platform, home } = windows({
    [`HKCU\\${key}`]: `HKEY_CURRENT_USER\\${key}\r\n    ExtensionDeveloperModeSettings    REG_DWORD    0x1`,
    [`HKLM\\${key}`]: [
      `HKEY_LOCAL_MACHINE\\${key}`,
      '    NativeMessagingUserLevelHosts    REG_DWORD    0x0',
      '    ExtensionDeveloperModeSettings    REG_DWORD    0x0',
      `HKEY_LOCAL_MACHINE\\${key}\\NativeMessagingBlocklist`,
      '    1    REG_SZ    *',
    ].join('\r\n'),
  });
  put('Local/Google/Chrome/Application/chrome.exe');
  await setup({ home }, platform);
  const [{ name, detail }] = await brokenChecks(home, platform);
  expect([name, ...detail.match(/(?<=policy )\w+/g)]).toEqual([
    'policy',
    'NativeMessagingUserLevelHosts',
    'NativeMessagingBlocklist',
  ]);
});

test.for([
  ['C:\\100% R&D\\node.exe', 'C:\\100%% R&D\\node.exe', false],
  ['c:\\users\\zoë\\nvm\\node.exe', '%USERPROFILE%\\nvm\\node.exe', false],
  ['D:\\工具\\node.exe', 'D:\\工具\\node.exe', true],
])('the batch host names %s', ([node, written, needsCodePage]) => {
  const lines = batchLauncher({ USERPROFILE: 'C:\\Users\\Zoë' }, 'host.js', { node }).split('\r\n');
  expect(lines[0]).toBe('@echo off');
  expect(lines).toContain(`set "TABTETHER_NODE=${written}"`);
  expect(lines.includes('chcp 65001 >nul <nul')).toBe(needsCodePage);
});

test('a home may be long, and is made private unless it is in the profile', () => {
  expect(locateHome(`/${'x'.repeat(150)}`, 'win32').socket).toMatch(/broker\.pipe$/);
  const { machine, calls } = madeUpMachine('win32', { env: () => ({ USERDOMAIN: 'PC', USERNAME: 'Zoë' }) });
  const user = { ...machine, userHome: 'C:\\Users\\Zoë' };
  makePrivate(user, { dir: 'c:\\users\\zoë\\.tabtether' });
  expect(() => makePrivate(user, { dir: 'D:\\shared' })).toThrow('cannot be made private');
  expect(calls).toEqual([['icacls.exe', 'D:\\shared', '/inheritance:r', '/grant:r', 'PC\\Zoë:(OI)(CI)F']]);
});

test("the command that leaves Firefox's job reaches PowerShell as text", () => {
  let given;
  const programs = { 'powershell.exe': (_args, _root, variables) => (given = variables.TABTETHER_COMMAND) };
  const { machine, calls } = madeUpMachine('win32', { programs });
  expect(runOutsideJob(["C:\\it's $x\\node.exe", 'D:\\'], machine)).toBe(true);
  expect(given).toBe('"C:\\it\'s $x\\node.exe" "D:\\\\"');
  expect(calls.flat().join(' ')).not.toContain('node.exe');
});

test('in WSL, the extension and a batch host go to Windows, and the broker stays in Linux', async () => {
  const { keys, reg } = madeUpRegistry();
  const variables = { LOCALAPPDATA: 'C:\\Users\\Zoë\\Local', ProgramFiles: 'C:\\Program Files' };
  const toLinux = (path, root) => path.replace('C:', `${root}/c`).replaceAll('\\', '/');
  const { put, platform, root } = madeUpMachine('linux', {
    env: () => ({ WSL_DISTRO_NAME: 'Ubuntu-24.04' }),
    programs: {
      'reg.exe': reg,
      'cmd.exe': (args) => variables[args.at(-1)] && `${args.at(-1)}=${variables[args.at(-1)]}`,
      wslpath: ([flag, path], root) =>
        flag === '-u' ? toLinux(path, root) : path.replace(`${root}/c`, 'C:').replaceAll('/', '\\'),
    },
  });
  put('c/Program Files/Google/Chrome/Application/chrome.exe');
  const home = join(root, '50% home');
  const { extensionDir } = await setup({ home }, platform);
  expect(extensionDir).toMatch(/^C:\\Users\\Zoë\\Local\\tabtether\\wsl-\w+\\extension$/);
  expect(readJson(join(toLinux(extensionDir, root), 'manifest.json')).name).toBe('tabtether');
  const { path } = readJson(toLinux(keys.get(keyOf('Google\\Chrome')), root));
  expect(readFileSync(toLinux(path, root), 'utf8')).toContain(
    `wsl.exe -d Ubuntu-24.04 -e "${root}/50%% home/native-host"`,
  );
  expect(await brokenChecks(home, platform)).toEqual([]);
  // A browser that tabtether launches is a Linux one.
  expect((await setup({ home, userDataDir: join(root, 'p') }, platform)).extensionDir).toBe(join(home, 'extension'));

  await removeSetup({ home }, platform);
  expect([keys.size, existsSync(toLinux(path, root))]).toEqual([0, false]);
});

test('in WSL without interop, a Linux browser is used', async () => {
  const { put, platform, home } = madeUpMachine('linux', { env: () => ({ WSL_DISTRO_NAME: 'Debian' }) });
  await expect(setup({ home, browser: 'edge' }, platform)).rejects.toMatchObject({
    fix: expect.stringContaining('interop'),
  });
  put('usr/bin/chromium');
  expect(await setup({ home }, platform)).toMatchObject({
    browsers: ['chromium'],
    extensionDir: join(home, 'extension'),
  });
});
