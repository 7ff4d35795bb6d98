import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { Peer } from '../../../broker/frontends/mcp/peer.js';
import { stopBroker } from '../../../broker/index.js';
import { CLI } from '../../support/rig.js';
import { scratchFolder } from '../cli/scratch.js';

async function startAgent({ cwd, flags = () => [], root, mode = 'legacy' }) {
  const top = scratchFolder({ 'me/app/a.md': 'A', 'me/notes/b.md': 'B', 'me/diary.md': 'Private' });
  const me = join(top, 'me');
  symlinkSync(join(me, 'notes'), join(me, 'app/link'));
  const env = { HOME: me, TABTETHER_HOME: join(top, 'home') };
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: root ? { roots: {} } : {}, versionNegotiation: { mode } },
  );
  if (root) client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(join(me, root)).href }] }));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...flags(me)], env, cwd: join(me, cwd) }),
  );
  onTestFinished(async () => {
    await client.close();
    await stopBroker({ home: env.TABTETHER_HOME });
  });
  let keys = 0;
  async function ask(fields) {
    const request = { key: `key-${keys++}`, prompt: 'Read', timeoutSeconds: 0, ...fields };
    const { error, state } = JSON.parse((await client.callTool({ name: 'ask', arguments: request })).content[0].text);
    return state ?? `${error.code}: ${error.fix}`;
  }
  return { ask, me };
}

const REFUSED = /^folder_not_allowed: .*--allow DIR/;

test("an agent reads and saves only in its project's folder", async () => {
  const { ask, me } = await startAgent({ cwd: 'app' });
  expect(await ask({ files: ['.'], save: 'new/deep' })).toBe('queued');
  for (const fields of [
    { files: ['../diary.md'] },
    { files: ['~/diary.md'] },
    { files: ['diary.md'], cwd: me },
    { files: ['link/b.md'] },
    { files: ['../absent.md'] },
    { save: 'link/new' },
    { save: '.', cwd: me },
  ])
    expect(await ask(fields), JSON.stringify(fields)).toMatch(REFUSED);
  expect(await ask({ files: ['{..,x}/diary.md'] })).not.toBe('queued');
});

test('the home folder is never the project, and --allow adds a folder', async () => {
  const { ask, me } = await startAgent({
    cwd: '.',
    flags: (me) => ['--project', `\${workspaceFolder}`, '--allow', join(me, 'notes')],
  });
  expect(await ask({ files: [join(me, 'diary.md')] })).toMatch(REFUSED);
  expect(await ask({ files: [join(me, 'app/link/b.md')] })).toBe('queued');
  expect(await (await startAgent({ cwd: '.' })).ask({ files: ['.'] })).toMatch(REFUSED);
});

test.for(['legacy', { pin: '2026-07-28' }])("the project is the client's first root: %j", async (mode) => {
  const { ask } = await startAgent({ cwd: '.', root: 'app', mode });
  expect(await ask({ files: ['a.md'] })).toBe('queued');
  expect(await ask({ files: ['../diary.md'] })).toMatch(REFUSED);
});

test.for([
  ['claude-code', 1, false],
  ['codex-mcp-client', 7, false],
  ['gemini-cli-mcp-client', 4, true],
  ['opencode', 1, true],
  ['unknown', 45, false],
])('a 30-minute answer takes %s %i calls', ([name, calls, asText]) => {
  const peer = new Peer({ server: { getClientVersion: () => ({ name }) } }, {});
  const context = { mcpReq: { _meta: { progressToken: 1 } } };
  expect([Math.ceil(1_800_000 / peer.longestWaitMs(context)), peer.readsOnlyText(context)]).toEqual([calls, asText]);
});
