import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeImage } from '../../simulator/index.js';
import { startRig, withoutMarker } from '../support/rig.js';
import { startCli } from '../unit/cli/process.js';

let rig;
beforeAll(async () => {
  rig = await startRig();
});
beforeEach(() => rig.site.reset());
afterAll(() => rig?.close());

const cli = (...args) => rig.cli(args);
const received = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const inScratch = (name) => join(rig.scratch, name);

test('a piped prompt is sent once, and its exact answer comes from ask, wait and read', async () => {
  const answer = '# Plan ☕\n\n```sh\n\techo "<b>&"\n```';
  rig.site.script(answer);
  const asked = await rig.cli(['ask', '--key', 'plan'], { input: '\uFEFFMake\r\n\ta plan' });
  expect(asked).toMatchObject({ code: 0, stdout: answer, stderr: 'key: plan\n' });

  const { json } = await cli('ask', '--key', 'plan', '--json', 'Make\n\ta plan');
  expect(json).toMatchObject({ key: 'plan', state: 'done', replayed: true, answer: { markdown: answer } });
  expect(await cli('wait', 'plan', '--output', 'plan.md')).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(inScratch('plan.md'), 'utf8')).toBe(answer);
  expect((await cli('read', json.conversationId, '--json')).json).toMatchObject({
    conversationId: json.conversationId,
    complete: true,
    isGenerating: false,
    messages: [{ role: 'user' }, { role: 'assistant', markdown: answer }],
  });
  expect((await cli('show', 'plan')).stdout).toMatch(/Timeline\n.*armed.*done.*Evidence\n- /s);
  expect(received()).toEqual(['Make\n\ta plan']);
});

test('Ctrl-C leaves a streamed turn running, and a later wait gets all of it once', async () => {
  const turn = rig.site.nextTurn().write('First half, ');
  const asking = startCli(rig.home, ['ask', '--key', 'slow', '--stream', 'Take your time']);
  await expect.poll(() => asking.seen.stdout).toContain('First half,');
  asking.child.kill('SIGINT');
  expect(await asking.ended).toMatchObject({ code: 5, stderr: expect.stringContaining('tabtether wait slow') });

  const waiting = startCli(rig.home, ['wait', 'slow', '--stream']);
  await expect.poll(() => waiting.seen.stdout).toContain('First half,');
  turn.finish('second half.');
  expect(await waiting.ended).toEqual({ code: 0, stdout: 'First half, second half.', stderr: '' });
  expect(received()).toEqual(['Take your time']);
});

test('a stopped turn exits 6 with what came', async () => {
  rig.site.nextTurn().write('Only this');
  const asking = startCli(rig.home, ['ask', '--key', 'cut', '--stream', 'Go on for ever']);
  await expect.poll(() => asking.seen.stdout).toBe('Only this');
  expect(await cli('cancel', 'cut')).toMatchObject({ code: 5, stderr: expect.stringContaining('tabtether stop cut') });
  expect(await cli('stop', 'cut', '--json')).toMatchObject({ code: 0, json: { state: 'stopped' } });
  expect(await asking.ended).toMatchObject({ code: 6, stdout: 'Only this' });
});

test('text files arrive in the prompt, and others as uploads', async () => {
  const image = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 1]);
  writeFileSync(inScratch('sent.txt'), 'one\n');
  writeFileSync(inScratch('sent.png'), image);
  expect((await cli('ask', '--file', 'sent.*', 'Review')).code).toBe(0);
  expect(received()).toEqual(['Review\n\n### File: sent.txt\n```\n1 | one\n```']);
  const [{ name, bytes }] = rig.site.messages[0].attachments;
  expect([name, Buffer.from(bytes)]).toEqual(['sent.png', image]);
});

test('a draft fails the turn or is stashed, as asked', async () => {
  await rig.closeSiteTabs();
  rig.site.configure({ savedDraft: 'My own words' });
  expect(await cli('ask', '--draft', 'fail', '--json', 'Blocked')).toMatchObject({
    code: 3,
    json: { error: { code: 'composer_not_empty' } },
  });
  const stashed = await cli('ask', '--key', 'stash', '--draft', 'stash', 'Through');
  expect(stashed).toMatchObject({ code: 0, stderr: expect.stringContaining('tabtether show --draft stash') });
  expect((await cli('show', '--draft', 'stash')).stdout).toBe('My own words');
  expect((await cli('show', 'stash')).stdout).toContain('Stashed draft\nMy own words\n');
  expect(received()).toEqual(['Through']);
});

test('a manual turn is settled by the message that a person sends', async () => {
  rig.site.script('By hand.');
  const tab = await rig.browser.openTab(rig.site.createConversation({ exchanges: [{ prompt: 'a', answer: 'b' }] }).url);
  await rig.browser.waitFor(tab, () => document.querySelector('form .ProseMirror') !== null);
  const asking = startCli(rig.home, ['ask', '--manual', 'I will paste this']);
  const pasted = () => /^-+\n(.+)\n-+$/ms.exec(asking.seen.stderr)?.[1];
  await expect.poll(pasted).toBeDefined();
  await rig.browser.typeInto(tab, pasted(), { submit: true });
  expect(await asking.ended).toMatchObject({ code: 0, stdout: 'By hand.' });
  expect(rig.site.messages).toHaveLength(1);
  await rig.browser.closeTab(tab);
});

test('an answer that may lack something exits 7', async () => {
  rig.site.nextTurn().research().finishWithoutText();
  expect(await cli('ask', 'Research this')).toMatchObject({
    code: 7,
    stderr: expect.stringContaining('may lack something'),
  });
});

test('an answer that is only an image leaves the output file alone, and is saved once', async () => {
  const image = makeImage('lighthouse', 16);
  rig.site.nextTurn().finishWithImages(image);
  writeFileSync(inScratch('kept.md'), 'old');
  const asked = await cli('ask', '--key', 'picture', '--output', 'kept.md', 'Draw');
  expect(asked).toMatchObject({ code: 7, stderr: expect.stringMatching(/only an image.*saved: .*\.png/s) });
  expect(readFileSync(inScratch('kept.md'), 'utf8')).toBe('old');
  const { code, json } = await cli('wait', 'picture', '--save', 'pictures', '--json');
  expect(json.answer.artifacts.map(({ problem }) => problem)).toEqual([undefined]);
  expect([code, readFileSync(json.answer.artifacts[0].path)]).toEqual([0, Buffer.from(image)]);
  expect((await cli('files', 'picture', '--save', 'pictures')).code).toBe(0);
  expect(readdirSync(inScratch('pictures'))).toEqual([expect.stringMatching(/\.png$/)]);
});

test('an answer is extracted, found and exported without its marker', async () => {
  rig.site.script('Use this:\n\n```sh\necho quokka\n```');
  expect(await cli('ask', '--key', 'script', '--extract', 'code', 'A script')).toMatchObject({
    code: 0,
    stdout: 'echo quokka\n',
  });
  expect(await cli('wait', 'script', '--extract', 'json')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('tabtether wait script'),
  });
  const { turns } = (await cli('list', '--search', 'QUOKKA', '--json')).json;
  expect(turns).toMatchObject([{ key: 'script' }]);
  for (const name of ['script', turns[0].conversationUrl]) {
    expect((await cli('export', name)).stdout).toMatch(/\n## User\n\nA script\n\n## ChatGPT\n\nUse this:.*```\n$/s);
  }
});

test('doctor sends nothing, and its capture holds no text of the page', async () => {
  const { url } = rig.site.createConversation({ exchanges: [{ prompt: 'Private question', answer: 'Private reply' }] });
  const { code, json } = await cli('doctor', '--conversation', url, '--capture', '--json');
  expect(json.checks.filter(({ status }) => status === 'broken')).toEqual([]);
  expect(code).toBe(0);
  const capture = readFileSync(inScratch('tabtether-capture.html'), 'utf8');
  expect(capture).toContain('<form');
  expect(capture).not.toContain('Private');
  expect(rig.site.requests).toEqual([]);
});

test('an unproven delivery exits 4, is not sent again, and can be given up', async () => {
  const { url } = rig.site.createConversation({ exchanges: [{ prompt: 'a', answer: 'b' }] });
  rig.site.configure({ sendFault: 'lostBeforeStore' });
  const ask = () => cli('ask', '--key', 'lost', '--conversation', url, 'Into the void');
  expect(await ask()).toMatchObject({ code: 4, stderr: expect.stringContaining('tabtether resend lost') });
  expect((await ask()).code).toBe(4);
  expect((await cli('resolve', 'lost', '--abandon')).code).toBe(0);
  expect(rig.site.requests).toHaveLength(1);
});
