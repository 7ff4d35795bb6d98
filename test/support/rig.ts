// The built product on the simulator: a real browser, the real native host and a broker process, in a scratch home.

import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connect, stopBroker } from '../../broker/index.js';
import { inPackage } from '../../broker/package-root.js';
import { setup } from '../../broker/setup/index.js';
import { launchChromium, launchFirefox, startSimulator } from '../../simulator/index.js';
import { LIGHT_BROWSER } from './light-browser.js';
import { timelineOf } from './timeline.js';

export const CLI = inPackage('dist/node/cli.js');

/** Pacing off, and the pauses that only spare the real site cut short. */
export const QUICK = { pacing: { minGapMs: 0 }, timing: { confirmMs: 3000, retryMs: 200 } };

/** For conditions outside this process, in code that also runs without vitest. */
export async function until(condition, what = String(condition), timeoutMs = 60_000) {
  const startedAt = Date.now();
  // A long wait asks less often, since asking takes processor time from what is waited for.
  for (let waitedMs = 0; waitedMs < timeoutMs; waitedMs = Date.now() - startedAt) {
    const value = await condition();
    if (value) return value;
    await pause(Math.min(20 + waitedMs / 10, 150));
  }
  throw new Error(`Timed out waiting for: ${what}`);
}

export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

/** The prompt as the caller gave it. */
export const withoutMarker = (text) => text.replace(/^tt[a-z\d]{14}\n/, '');

const merged = (base, changes) => ({
  ...base,
  ...changes,
  pacing: { ...base.pacing, ...changes.pacing },
  tabs: { ...base.tabs, ...changes.tabs },
  timing: { ...base.timing, ...changes.timing },
});

/** The site limits no reads, since pacing is off. `browser` is `chromium`, `firefox`, or false to start none yet. */
export async function startRig({
  config = {},
  site: siteSettings = {},
  browser: product = 'chromium',
  launch = {},
  browserFlags = LIGHT_BROWSER,
} = {}) {
  const scratch = mkdtempSync('/tmp/tt-');
  const [home, homeDir] = [join(scratch, 'home'), join(scratch, 'user')];
  for (const dir of [home, homeDir]) mkdirSync(dir, { mode: 0o700 });
  const env = { ...process.env, HOME: homeDir, TABTETHER_HOME: home };
  const browsers = [];
  const clients = [];
  const profileDirOf = (profile) => join(scratch, profile);
  const extensionDirs = new Map();

  async function register(profile) {
    if (product !== 'firefox') return (await setup({ home, userDataDir: profileDirOf(profile) })).extensionDir;
    return (await rig.cli(['setup', '--browser', 'firefox', '--json'])).json.extensionDir;
  }

  const rig = {
    scratch,
    home,
    homeDir,
    env,
    site: await startSimulator({ readLimits: false, ...siteSettings }),
    browser: undefined,
    client: undefined,

    /** Rewrites config.json: the starting settings with these changes. Any `ask` or `status` applies it. */
    async configure(changes = {}) {
      writeFileSync(join(scratch, 'config.json'), JSON.stringify(merged(merged(QUICK, config), changes)));
      renameSync(join(scratch, 'config.json'), join(home, 'config.json'));
      await rig.client?.status();
    },

    async connect(options = {}) {
      const client = await connect({ home, ...options });
      clients.push(client);
      return client;
    },

    /** Starts a browser and waits for its provider, whose id it then has as `providerId`. */
    async startBrowser({ profile = 'profile', ...options } = {}) {
      if (!extensionDirs.has(profile)) extensionDirs.set(profile, await register(profile));
      const names = async () => (await rig.client.status()).providers.filter(({ connected }) => connected);
      const running = browsers.filter((one) => isRunning(one.pid)).map((one) => one.providerId);
      await until(async () => (await names()).every(({ id }) => running.includes(id)), 'dead providers to go');
      const browser = await (product === 'firefox' ? launchFirefox : launchChromium)({
        site: rig.site,
        extensionDir: extensionDirs.get(profile),
        profileDir: profileDirOf(profile),
        homeDir,
        env: { TMPDIR: scratch },
        args: browserFlags,
        ...launch,
        ...options,
      });
      browsers.push(browser);
      if (profile === 'profile') rig.browser = browser;
      const provider = await until(async () => (await names()).find(({ id }) => !running.includes(id)), 'a provider');
      return Object.assign(browser, { providerId: provider.id });
    },

    async restartBrowser(options) {
      await rig.browser.kill();
      return rig.startBrowser(options);
    },

    /** SIGKILL. The host or the next client call starts another. */
    async killBroker() {
      const { brokerPid } = await rig.client.status();
      process.kill(brokerPid, 'SIGKILL');
      await until(() => !isRunning(brokerPid), 'the broker to die');
    },

    siteTabs: async () => (await rig.browser.tabs()).filter(({ url }) => url.includes('chatgpt.com')),

    /** The next turn then gets a fresh page, which reads the site's present settings. */
    async closeSiteTabs() {
      for (let tabs = await rig.siteTabs(); tabs.length > 0; tabs = await rig.siteTabs())
        for (const tab of tabs) await rig.browser.closeTab(tab);
    },

    /** Asks, and waits for the end. */
    async turn(request, timeoutMs = 60_000) {
      const { key } = await rig.client.ask(request);
      return rig.client.wait(key, { timeoutMs });
    },

    /** Waits until the turn passes the test. */
    awaitTurn: (key, passes) =>
      until(async () => {
        const { turn } = await rig.client.show(key);
        return passes(turn) && turn;
      }, `${key} to pass ${passes}`).catch(async (error) => {
        throw new Error(`${error.message}\n${await timelineOf(rig.client, key)}`);
      }),

    /** Runs the built command line. `json` is its output, parsed, if `--json` was given. */
    cli: (args, { input = '', ...options } = {}) =>
      new Promise((resolve) => {
        const settings = { env, cwd: scratch, maxBuffer: 2 ** 28, ...options };
        const child = execFile(process.execPath, [CLI, ...args], settings, (_, stdout, stderr) =>
          resolve({
            code: child.exitCode,
            stdout,
            stderr,
            json: args.includes('--json') ? JSON.parse(stdout) : undefined,
          }),
        );
        child.stdin.on('error', () => {}).end(input);
      }),

    log: () => readFileSync(join(home, 'broker.log'), 'utf8'),

    async close() {
      for (const client of clients) await client.close();
      await Promise.all(browsers.map((browser) => browser.kill()));
      await stopBroker({ home });
      await rig.site.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  try {
    await rig.configure();
    rig.client = await rig.connect();
    if (product) await rig.startBrowser();
    return rig;
  } catch (error) {
    await rig.close();
    throw error;
  }
}
