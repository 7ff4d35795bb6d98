import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Chromium, launchChromium, type Site, startSimulator } from '../../../simulator/index.js';
import { type Client, connect, stopBroker } from '../../client/client.js';
import { locateHome } from '../../home.js';
import { setup } from '../../setup/index.js';

/** The broker and Chromium both put a socket in the scratch folder, and a socket's path must be short. */
const MAX_TEMP_FOLDER_LENGTH = 32;

export interface Stage {
  site: Site;
  client: Client;
  startBrowser(): Promise<Chromium>;
}

/** Runs `play` with a simulator, a scratch home and a broker. However it ends, all of them are gone afterwards. */
export async function onStage<Result>(executable: string, play: (stage: Stage) => Promise<Result>): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir().length > MAX_TEMP_FOLDER_LENGTH ? '/tmp' : tmpdir(), 'tabtether-demo-'));
  const [home, profileDir, homeDir] = [join(scratch, 'home'), join(scratch, 'profile'), join(scratch, 'user')];
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  const undo: (() => unknown)[] = [removeScratch];
  let brokerPid: number | undefined;
  // For an exit that cannot wait, as on a closed pipe. The launcher ends its browsers in the same way.
  const leaveAtOnce = () => {
    if (brokerPid) process.kill(brokerPid, 'SIGKILL');
    removeScratch();
  };
  process.once('exit', leaveAtOnce);

  try {
    const { extensionDir } = await setup({ home, userDataDir: profileDir });
    writeFileSync(locateHome(home).config, JSON.stringify({ pacing: { minGapMs: 0 } }));
    const site = await startSimulator();
    undo.push(site.close, () => stopBroker({ home }));
    const client = await connect({ home, via: '' });
    undo.push(() => client.close());
    ({ brokerPid } = await client.status());
    const startBrowser = async () => {
      const env = { TMPDIR: scratch };
      const browser = await launchChromium({ site, executable, extensionDir, profileDir, homeDir, env });
      undo.push(browser.kill);
      // Last in line, so that no browser is left to write into the folder.
      process.off('exit', leaveAtOnce).once('exit', leaveAtOnce);
      return browser;
    };
    return await play({ site, client, startBrowser });
  } finally {
    await unwind(undo).finally(() => process.off('exit', leaveAtOnce));
  }
}

/** Newest first. A step that fails does not keep the others from running. */
async function unwind(steps: (() => unknown)[]): Promise<void> {
  try {
    await steps.pop()?.();
  } finally {
    if (steps.length > 0) await unwind(steps);
  }
}
