import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const upload = (name) => ({ name, mimeType: 'application/pdf', base64: Buffer.from(name).toString('base64') });
const awaitText = (text) => rig.inTab((text) => document.querySelector('form')?.textContent.includes(text), text);

test('with no model asked for, the picker is untouched and the model used is reported', async () => {
  rig.site.configure({ answerModel: 'gpt-6-mini' });
  const { answer } = await rig.turn({ prompt: 'Any model' });
  expect([answer.model, answer.modelMismatch, rig.pressed('picker')]).toEqual(['gpt-6-mini', true, []]);
});

test('an answer by another model than the one asked for says so', async () => {
  const first = await rig.turn({ prompt: 'One', model: 'GPT-5.6 Sol' });
  expect([first.answer.model, first.answer.modelMismatch]).toEqual(['gpt-5-6', undefined]);
  rig.site.configure({ answerModel: 'gpt-6-mini' });
  const second = await rig.turn({ prompt: 'Two', model: '6', after: first.key });
  expect(second.answer).toMatchObject({ model: 'gpt-6-mini', modelMismatch: true });
});

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  beforeEach(() => rig.site.configure({ layout }));

  test('in a Japanese menu, a label that another contains is matched whole', async () => {
    rig.site.configure({ language: 'ja', effort: 'max', model: 'gpt-6-2' });
    const first = await rig.turn({ prompt: 'One', model: '6', effort: '高い' });
    await rig.turn({ prompt: 'Two', model: '6.2', effort: 'Extra High', after: first.key });
    expect(rig.site.messages).toMatchObject([
      { model: 'gpt-6', effort: 'extended' },
      { model: 'gpt-6-2', effort: 'max' },
    ]);
  });

  test('a model or effort that is not offered sends nothing, and the choices are listed', async () => {
    rig.site.configure({ efforts: [] });
    const conversation = rig.storedChat().url;
    expect(await rig.turn({ prompt: 'One', model: 'GPT-5', conversation })).toMatchObject({
      state: 'not_sent',
      error: { code: 'model_unavailable', message: expect.stringContaining('6.2, 6, GPT-5.6 Sol') },
    });
    expect(await rig.turn({ prompt: 'Two', effort: 'High', conversation })).toMatchObject({
      state: 'not_sent',
      error: { code: 'effort_unavailable' },
    });
    expect(rig.site.requests).toEqual([]);
  });

  test('a model that changes by itself after it was chosen is chosen again', async () => {
    rig.site.configure({ modelBeforeSettling: 'gpt-6-2' });
    const [label, uploading] = [rig.site.hold('modelLabel'), rig.site.hold('upload')];
    const key = await rig.ask({ prompt: 'Stay on it', model: '6.2', uploads: [upload('a.pdf')] });
    await awaitText('a.pdf');
    label.release();
    await rig.site.updateOpenPages({});
    uploading.release();
    expect((await rig.end(key)).state).toBe('done');
    expect(rig.site.messages).toMatchObject([{ model: 'gpt-6-2' }]);
  });

  test('a new chat is in Chat unless Work is asked for', async () => {
    rig.site.configure({ mode: 'work' });
    await rig.turn({ prompt: 'Chat' });
    rig.site.configure({ mode: 'chat' });
    await rig.turn({ prompt: 'Work', work: true });
    expect(rig.site.messages.map(({ mode }) => mode)).toEqual(['chat', 'work']);
  });

  test('an upload that looks ready before its busy sign shows is awaited', async () => {
    const [running, sign] = [rig.site.hold('upload'), rig.site.hold('uploadBusySign')];
    const key = await rig.ask({ prompt: 'Read it', uploads: [upload('slow.pdf')] });
    await awaitText('slow.pdf');
    sign.release();
    await rig.site.updateOpenPages({});
    running.release();
    expect((await rig.end(key)).state).toBe('done');
    expect(rig.site.messages).toMatchObject([{ attachments: [{ name: 'slow.pdf' }] }]);
    await expect.poll(() => rig.pressed('send')).toHaveLength(1);
  });

  test.for(['numbered', 'shortened'])('chips with %s names are recognised', async (chipNames) => {
    rig.site.configure({ chipNames });
    const names = ['a.pdf', 'the quarterly report of the northern branch.pdf'];
    expect((await rig.turn({ prompt: 'Compare', uploads: names.map(upload) })).state).toBe('done');
    expect(rig.site.messages.map(({ attachments }) => attachments.map(({ bytes }) => String(bytes)))).toEqual([names]);
  });
});

test('a failed upload sends nothing, and a retry sends the file once', async () => {
  rig.site.configure({ uploadFails: true });
  const conversation = rig.storedChat().url;
  const turn = await rig.turn({ prompt: 'Read it', uploads: [upload('a.pdf')], conversation });
  expect(turn).toMatchObject({ state: 'not_sent', error: { code: 'upload_failed' } });
  rig.site.configure({ uploadFails: false });
  await rig.client.retry(turn.key);
  expect((await rig.end(turn.key)).state).toBe('done');
  expect(rig.site.requests).toMatchObject([{ attachments: [{ name: 'a.pdf' }] }]);
});

test('text files go as one bundle, and others as uploads with their exact bytes', async () => {
  const cwd = join(rig.scratch, 'project');
  const picture = Buffer.from(Array.from({ length: 1_000_000 }, (_, index) => index % 251));
  const files = { 'a.ts': 'const a_b = 1;\n', 'b.ts': 'left out', 'c.png': picture };
  mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  expect((await rig.turn({ prompt: 'Review', files: ['*', '!b.ts'], cwd })).state).toBe('done');
  const [{ text, attachments }] = rig.site.messages;
  expect(text).toMatch(/Review[\s\S]*a\.ts[\s\S]*1.*const a_b = 1;/);
  expect(text).not.toContain('left out');
  expect(attachments.map(({ name, bytes }) => [name, picture.equals(bytes)])).toEqual([['c.png', true]]);
});
