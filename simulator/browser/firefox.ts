import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { WebSocket } from 'ws';
import type { Tab, TabRef } from './chromium-tabs.js';
import { Commands } from './commands.js';
import { startConfiningProxy } from './confining-proxy.js';
import type { Script } from './devtools.js';
import { findFirefox } from './find.js';
import { callSource, type LaunchOptions, type ProcessGroup, spawnGroup, until } from './process-group.js';

export type Firefox = Awaited<ReturnType<typeof launchFirefox>>;

const switchedOff = `
  network.proxy.failover_direct network.proxy.allow_bypass network.dns.native_https_query network.http.http3.enable
  network.captive-portal-service.enabled network.connectivity-service.enabled toolkit.telemetry.enabled
  datareporting.policy.dataSubmissionEnabled datareporting.healthreport.uploadEnabled app.update.enabled
  app.normandy.enabled extensions.update.enabled extensions.getAddons.cache.enabled dom.push.connection.enabled
  browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled media.gmp-manager.updateEnabled
  browser.shell.checkDefaultBrowser`;

function writePreferences(profileDir: string, proxyPort: number): void {
  const preferences = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.http_port': proxyPort,
    'network.proxy.ssl_port': proxyPort,
    'network.dns.forceResolve': '127.0.0.1',
    'network.dns.disablePrefetch': true,
    'network.trr.mode': 5,
    'browser.region.network.url': '',
    ...Object.fromEntries(
      switchedOff
        .trim()
        .split(/\s+/)
        .map((name) => [name, false]),
    ),
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  mkdirSync(profileDir, { recursive: true });
  writeFileSync(join(profileDir, 'user.js'), lines.join(''));
}

async function openSession({ child, output }: ProcessGroup): Promise<Commands> {
  const address = await until("Firefox's WebDriver BiDi address", async () => {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`Firefox has exited.\n${output()}`);
    return /WebDriver BiDi listening on (ws:\S+)\s/.exec(output())?.[1];
  });
  const socket = new WebSocket(`${address}/session`);
  const commands = new Commands((json) => socket.send(json));
  socket.on('message', (data) => commands.receive(String(data)));
  socket.on('error', (error) => commands.close(error.message));
  socket.on('close', () => commands.close('the browser has exited'));
  await once(socket, 'open');
  await commands.send('session.new', { capabilities: { alwaysMatch: { acceptInsecureCerts: true } } });
  return commands;
}

function tabControls(bidi: Commands) {
  async function evaluate<Arg, Result>({ id }: TabRef, fn: Script<Arg, Result>, arg?: Arg): Promise<Awaited<Result>> {
    // As JSON, the value needs no decoding from BiDi's own notation.
    const expression = `Promise.resolve(${callSource(fn, arg)}).then((value) => JSON.stringify({ value }))`;
    const { result, exceptionDetails } = await bidi.send<{
      result: { value: string };
      exceptionDetails?: { text: string };
    }>('script.evaluate', { expression, target: { context: id }, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value).value;
  }

  const navigate = ({ id }: TabRef, url: string) =>
    bidi.send<void>('browsingContext.navigate', { context: id, url, wait: 'interactive' });

  return {
    evaluate,
    navigate,
    waitFor: <Arg, Result>(tab: TabRef, fn: Script<Arg, Result>, arg?: Arg) =>
      until(String(fn), () => evaluate(tab, fn, arg)),
    closeTab: ({ id }: TabRef) => bidi.send<void>('browsingContext.close', { context: id }),

    async tabs(): Promise<Omit<Tab, 'title'>[]> {
      const { contexts } = await bidi.send<{ contexts: { context: string; url: string }[] }>(
        'browsingContext.getTree',
        { maxDepth: 0 },
      );
      return contexts.map(({ context, url }) => ({ id: context, url }));
    },

    async openTab(url: string, { background = false } = {}): Promise<Omit<Tab, 'title'>> {
      const { context: id } = await bidi.send<{ context: string }>('browsingContext.create', {
        type: 'tab',
        background,
      });
      await navigate({ id }, url);
      return { id, url };
    },
  };
}

/** The extension is installed as a temporary add-on, so each launch installs it again. */
export async function launchFirefox(options: LaunchOptions) {
  const executable = options.executable ?? findFirefox();
  if (!executable) throw new Error('No Firefox was found. Install one, or set TABTETHER_FIREFOX.');
  const { site, profileDir, extensionDir, urls = [] } = options;
  const proxy = await startConfiningProxy(site);
  let group: ProcessGroup | undefined;
  try {
    writePreferences(profileDir, proxy.port);
    group = await spawnGroup(
      executable,
      [
        ...(options.display ? [] : ['--headless']),
        '--no-remote',
        '--profile',
        profileDir,
        '--remote-debugging-port',
        '0',
      ],
      options,
    );
    const { pid, exited, kill, close } = group;
    void exited.then(proxy.close);
    const bidi = await openSession(group);
    if (extensionDir)
      await bidi.send('webExtension.install', { extensionData: { type: 'path', path: resolve(extensionDir) } });
    const tabs = tabControls(bidi);
    for (const url of urls) await tabs.openTab(url);
    return { pid, exited, kill, close: () => close(() => bidi.send('browser.close')), ...tabs };
  } catch (error) {
    await group?.kill();
    proxy.close();
    throw error;
  }
}
