// The published @steipete/oracle as a peer. It is installed outside the project, and given only the confined browser.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { newConversation, withBareBrowser } from './drivers.js';

/** Its defaults were read at this version. Read them again before moving on. */
const PACKAGE = '@steipete/oracle@0.21.2';

function install(dir) {
  const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
  const isNodeNewEnough = Number.parseInt(process.versions.node, 10) >= 24;
  const node = isNodeNewEnough ? process.execPath : join(dir, 'node/bin/node');
  const entry = join(dir, 'node_modules/@steipete/oracle/dist/src/browserMode.js');
  if (!existsSync(node)) run('micromamba', 'create', '-yq', '-p', join(dir, 'node'), '-c', 'conda-forge', 'nodejs=24');
  if (!existsSync(entry)) run('npm', 'install', '--prefix', dir, '--ignore-scripts', '--loglevel=error', PACKAGE);
  return { node, entry };
}

/** Runs in the page. oracle relies on three things that the simulator lacks, and its waits for them must not count. */
function fillGaps() {
  const pageFetch = window.fetch;
  window.fetch = async (address, init) =>
    address === '/api/auth/session' ? Response.json({ user: { id: 'user' } }) : pageFetch(address, init);
  const sidebarLink = { className: '__menu-item', href: location.pathname, ariaLabel: 'A chat' };
  document.body.append(Object.assign(document.createElement('a'), sidebarLink));
  document.addEventListener('click', ({ target }) => {
    const turn = target.closest('[data-testid=copy-turn-action-button]')?.closest('[data-turn]');
    if (turn) void navigator.clipboard.writeText(turn.querySelector('.markdown').textContent);
  });
}

/** At its best: in a process that stays up, on a tab that is open already, with no model to pick. */
export function withOracle(rig, dir, work) {
  const { node, entry } = install(resolve(dir ?? join(rig.scratch, 'peer')));
  return withBareBrowser(rig, async (browser) => {
    const tab = await browser.openTab(newConversation(rig.site).url);
    await browser.evaluate(tab, fillGaps);
    const config = {
      remoteChrome: { host: '127.0.0.1', port: Number(new URL(browser.debuggingUrl).port) },
      browserTabRef: tab.id,
      cookieSync: false,
      modelStrategy: 'ignore',
      archiveConversations: 'never',
      timeoutMs: 60_000,
    };
    // Nothing of this environment is passed on, so it has no API key and no settings of the person's.
    const options = { execPath: node, execArgv: [], cwd: rig.homeDir, env: { HOME: rig.homeDir, TMPDIR: rig.scratch } };
    const child = fork(new URL('oracle-process.mjs', import.meta.url), [entry], options);
    const exited = once(child, 'exit');
    try {
      return await work(async (prompt) => {
        child.send({ prompt, config });
        const [reply] = await Promise.race([once(child, 'message'), exited]);
        if (!reply?.answer) throw new Error(`oracle failed: ${reply?.error ?? 'its process ended'}`);
        return reply.answer;
      });
    } finally {
      child.kill('SIGKILL');
      await exited;
    }
  });
}
