import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { CLI, startRig, until, withoutMarker } from '../../support/rig.js';
import { hasSshd, startSsh } from '../../support/ssh.js';

const TURNS = process.env.TABTETHER_FULL ? 200 : 12;

describe.skipIf(!hasSshd)('through sshd', () => {
  let rig;
  let ssh;
  let far;
  beforeAll(async () => {
    rig = await startRig();
    ssh = await startSsh(join(rig.scratch, 'ssh'));
    const cwd = join(rig.scratch, 'far-project');
    mkdirSync(cwd);
    const relay = `printf Welcome; TABTETHER_HOME=${rig.home} exec ${process.execPath} ${CLI} relay`;
    const via = `exec ssh ${ssh.args.join(' ')} '${relay}'`;
    far = { cwd, env: { ...rig.env, TABTETHER_HOME: join(rig.scratch, 'far-home'), TABTETHER_VIA: via } };
  });
  afterAll(async () => {
    await rig?.close();
    ssh?.close();
  });
  beforeEach(() => rig.site.reset());
  const connectFar = () => rig.connect({ home: far.env.TABTETHER_HOME, via: far.env.TABTETHER_VIA });

  test('a 20 MB upload goes, the answer streams, and its image is saved on the far side', async () => {
    const [upload, image] = [randomBytes(20 * 2 ** 20), makeImage('fox', 64)];
    writeFileSync(join(far.cwd, 'scan.pdf'), upload);
    rig.site.nextTurn().write('A fox.').showImages(image).finish();
    const asked = await rig.cli(['ask', '-k', 'big', '-f', 'scan.pdf', '--stream', '--save', 'out', 'Draw it'], far);
    expect(asked).toMatchObject({ code: 0, stdout: expect.stringContaining('A fox.') });
    expect(
      rig.site.messages.map(({ attachments }) => attachments.map(({ name, bytes }) => [name, bytes.equals(upload)])),
    ).toEqual([[['scan.pdf', true]]]);
    const [name] = readdirSync(join(far.cwd, 'out'));
    expect(readFileSync(join(far.cwd, 'out', name)).equals(image)).toBe(true);
    const [artifact] = (await rig.cli(['wait', 'big', '--json'], far)).json.answer.artifacts;
    expect(artifact).toMatchObject({ size: image.length });
    expect(artifact).not.toHaveProperty('path');
    expect(existsSync(far.env.TABTETHER_HOME)).toBe(false);
  });

  test('MCP shows an image and saves it', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], ...far }));
    onTestFinished(() => client.close());
    const image = makeImage('owl', 16);
    rig.site.nextTurn().showImages(image).finish();
    const asked = await client.callTool({ name: 'ask', arguments: { key: 'owl', prompt: 'An owl' } });
    expect(asked.content[1].data).toBe(image.toString('base64'));
    const { structuredContent } = await client.callTool({ name: 'files', arguments: { key: 'owl', save: 'owls' } });
    expect(structuredContent.artifacts[0].path).toContain(join(far.cwd, 'owls'));
  });

  test(`${TURNS} turns, with the link cut at each step in turn, go once and get their own answers`, async () => {
    const client = await connectFar();
    const steps = ['before', 'asking', 'journaled', 'sent', 'writing', 'answered'];
    for (let number = 0; number < TURNS; number++) {
      const cutAt = (step) => steps[number % steps.length] === step && ssh.cut();
      const [key, writing] = [`cut-${number}`, rig.site.nextTurn()];
      cutAt('before');
      const asked = client.ask({ key, prompt: `Question ${number}`, after: number ? `cut-${number - 1}` : undefined });
      cutAt('asking');
      const streamed = asked.then(async () => {
        let text = '';
        for await (const event of client.stream(key)) {
          if (event.type === 'text') text += event.text;
          if (event.type === 'end') return [event.turn.state, text];
        }
      });
      await until(() => rig.client.show(key).catch(() => false));
      cutAt('journaled');
      await until(() => rig.site.messages.length > number);
      cutAt('sent');
      writing.write('Answer ');
      cutAt('writing');
      writing.write(String(number)).finish();
      await rig.client.wait(key);
      cutAt('answered');
      expect(await streamed).toEqual(['done', `Answer ${number}`]);
    }
    expect(rig.site.messages.map(({ text }) => withoutMarker(text))).toEqual(
      Array.from({ length: TURNS }, (_, at) => `Question ${at}`),
    );
  }, 600_000);

  test('a link that falls silent is made again, and so is a forwarded socket', async () => {
    const home = join(rig.scratch, 'forwarded');
    mkdirSync(home);
    const forward = () => {
      const child = spawn('ssh', ['-N', '-R', `${home}/broker.sock:${rig.home}/broker.sock`, ...ssh.args]);
      onTestFinished(() => child.kill());
    };
    forward();
    await until(() => existsSync(join(home, 'broker.sock')));
    const [relayed, forwarded] = [await connectFar(), await rig.connect({ home })];
    writeFileSync(join(far.cwd, 'note.pdf'), 'A note');
    const writing = rig.site.nextTurn();
    await forwarded.ask({ key: 'quiet', prompt: 'Read it', files: ['note.pdf'], cwd: far.cwd });
    const waits = [relayed.wait('quiet'), forwarded.wait('quiet', { save: join(far.cwd, 'made') })];
    ssh.mute();
    forward();
    writing.write('Read.').attach('a.txt', Buffer.from('Made')).finish();
    expect((await Promise.all(waits)).map(({ state }) => state)).toEqual(['done', 'done']);
    expect(readFileSync(join(far.cwd, 'made/a.txt'), 'utf8')).toBe('Made');
    expect(readdirSync(home)).toEqual(['broker.sock']);
    expect(rig.site.messages).toMatchObject([{ attachments: [{ name: 'note.pdf' }] }]);
  });

  test("a link that leads nowhere is named, and a remote client cannot have the broker's files read", async () => {
    const env = { ...far.env, TABTETHER_VIA: 'echo "Permission denied (publickey)." >&2' };
    const refused = await rig.cli(['ask', '--json', 'Hello'], { env });
    expect(refused).toMatchObject({ code: 1, json: { error: { code: 'broker_unavailable' } } });
    expect(refused.json.error.message).toContain('Permission denied (publickey).');

    const uploads = [{ name: 'config.json', mimeType: 'text/plain', path: join(rig.home, 'config.json') }];
    const input = `${JSON.stringify({ id: 1, method: 'ask', params: { prompt: 'Hi', uploads } })}\n`;
    expect(JSON.parse((await rig.cli(['relay'], { input })).stdout)).toMatchObject({
      id: 1,
      error: { code: 'invalid_request' },
    });
    expect(rig.site.messages).toEqual([]);
  });

  test('the machine is kept awake while a turn can progress, and no longer', async () => {
    await rig.browser.evaluateInWorker(`{
      chrome.power.requestKeepAwake = (level) => { globalThis.awake = level; };
      chrome.power.releaseKeepAwake = () => { globalThis.awake = 'released'; };
    }`);
    const awake = () => rig.browser.evaluateInWorker('globalThis.awake');
    const writing = rig.site.nextTurn().write('Slowly');
    await rig.client.ask({ key: 'awake', prompt: 'Take your time' });
    await expect.poll(awake).toBe('system');
    await rig.configure({ keepAwake: false });
    expect((await rig.client.status()).keepAwake).toBe(false);
    await rig.configure();
    writing.finish();
    await expect.poll(awake).toBe('released');
  });
});
