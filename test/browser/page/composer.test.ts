import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { answerUnit, shellTurn } from './fixtures.js';
import { useRig } from './rig.js';

const rig = useRig();
const attach = (tab, names) =>
  tab.run(async (names) => (await page.composer().attach(names.map((name) => new File([name], name)))) ?? 'ok', names);
const broken = async (tab) =>
  (await tab.run(() => page.diagnose())).filter(({ status }) => status === 'broken').map(({ name }) => name);

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test('generated prompts, and one of 100 KB, arrive exactly', async () => {
    const tab = await rig.openReady({ layout, savedDraft: 'an old draft' });
    const sign = fc.constantFrom('\n', '\n\n', '\t', '  ', '`', '```', '_', '*', '\\', '# ', '<b>&', '- ');
    const piece = fc.oneof(sign, fc.string({ unit: 'grapheme', maxLength: 4 }));
    const bodies = fc.sample(fc.array(piece, { minLength: 20, maxLength: 40 }), { seed: 7, numRuns: 4 });
    const prompts = [
      ...bodies.map((pieces) => `a${pieces.join('')}z`),
      `${`  line_1 *of* \`many\`${' words'.repeat(13)}\n`.repeat(1020)}end`,
    ];
    for (const [index, prompt] of prompts.entries()) {
      await tab.send(prompt);
      await expect.poll(() => rig.site.messages[index]?.text).toBe(prompt);
      await tab.waitFor(() => !page.stopButton() && page.lastExchange().status() === 'done');
    }
  });

  test('line ends are kept, and an empty write clears', async () => {
    const tab = await rig.openReady({ layout });
    for (const [text, draft] of [
      ['\n a\r\nb\n', '\n a\nb\n'],
      ['', ''],
    ]) {
      expect(await tab.write(text)).toBe('written');
      expect((await tab.read()).draft).toBe(draft);
    }
  });

  test('uploads are awaited past a late busy sign, under changed names', async () => {
    const chipNames = layout === 'shell-november' ? 'numbered' : 'shortened';
    const names = ['a.txt', 'a-file-with-a-very-long-name-indeed.txt'];
    const tab = await rig.openReady({ layout, chipNames, delays: { uploadBusySign: 300, upload: 600 } });
    expect(await attach(tab, names)).toBe('ok');
    const holds = (names) => tab.run((names) => page.composer().holdsFiles(names), names);
    expect([await holds(names), await holds(['a.txt']), await holds(['b.txt', names[1]])]).toEqual([
      true,
      false,
      false,
    ]);
    await tab.send('read these');
    await expect.poll(() => rig.site.messages[0]?.attachments.map(({ name }) => name)).toEqual(names);
  });

  test('files can be removed, and a failed upload is reported', async () => {
    const tab = await rig.openReady({ layout });
    expect(await attach(tab, ['a.txt', 'data.txt'])).toBe('ok');
    expect(await tab.run(() => page.composer().fileNames())).toEqual(['a.txt', 'data.txt']);
    await tab.run(() => page.composer().removeFiles());
    expect(await tab.run(() => page.composer().fileNames())).toEqual([]);
    rig.site.configure({ uploadFails: true });
    expect(await attach(tab, ['b.txt'])).toMatchObject({ code: 'upload_failed' });
  });

  test('a renamed Send is found by a weaker sign, and an override is its only sign', async () => {
    const name = `${layout.split('-')[0]}.send`;
    const tab = await rig.openReady({ layout, renamedSend: true });
    const override = (selectors) => tab.run((selectors) => page.overrideSelectors(selectors), selectors);
    await override({ [name]: 'button[', 'shell.nothing': 'a' });
    expect(await broken(tab)).toEqual([`override ${name}`, 'override shell.nothing']);
    expect(await tab.read()).toMatchObject({ draft: '', hasStop: false });
    await tab.write('hello');
    expect((await tab.read()).sendEnabled).toBe(true);
    await override({ [name]: 'button' });
    expect((await tab.read()).sendEnabled).toBeUndefined();
    await override({ [name]: 'button[data-composer-go]' });
    expect(await broken(tab)).toEqual([]);
    expect(rig.site.requests).toEqual([]);
    await tab.send('hello');
    await expect.poll(() => rig.site.messages[0]?.text).toBe('hello');
  });
});

test('diagnose clears the word that a killed run left, and no other draft', async () => {
  const tab = await rig.openReady();
  for (const [left, kept] of [
    ['tabtether_check', ''],
    ['tabtether_check, then mine', 'tabtether_check, then mine'],
  ]) {
    await tab.write(left);
    expect(await broken(tab)).toEqual([]);
    expect((await tab.read()).draft).toBe(kept);
  }
});

test('a corrupting editor is noticed and left empty', async () => {
  const tab = await rig.openReady({ corruptEditor: true });
  expect(await tab.write('word '.repeat(400))).toBe('unconfirmed');
  expect((await tab.read()).draft).toBe('');
});

test.for([1, 2])('an editor that wipes %i writes still gets the text literally', async (writesWiped) => {
  const tab = await rig.openReady({ writesWiped, unmarkedForm: true });
  await tab.send('a_b\n\n*c*');
  await expect.poll(() => rig.site.messages[0]?.text).toBe('a_b\n\n*c*');
});

test('a long text that has to be pasted is noticed as an attachment', async () => {
  const tab = await rig.openReady({ writesWiped: 2 });
  expect(await tab.write('x'.repeat(11_000))).toBe('became_attachment');
  await tab.run(() => page.composer().removeFiles());
  expect(await tab.run(() => [page.composer().text(), page.composer().fileNames()])).toEqual(['', []]);
});

test('the textarea that shows before hydration is no composer', async () => {
  const hydration = rig.site.hold('hydration');
  const tab = await rig.open();
  await tab.waitFor(() => !!document.querySelector('textarea'));
  expect(await tab.read()).toEqual({ layout: 'shell', hasStop: false, exchanges: [] });
  hydration.release();
  await expect.poll(tab.read).toMatchObject({ draft: '' });
});

test('predicted text is no draft, and does not cover a Stop that has gone', async () => {
  const predicted = '<span data-cumberbatch inert aria-hidden="true">Tell me more</span>';
  const form = `<form data-chatgpt-composer><div class="ProseMirror" contenteditable="true"><p>${predicted}</p></div><button type="button" aria-label="Stop"></button></form>`;
  const tab = await rig.show(shellTurn(answerUnit('<p>Half</p>')) + form);
  expect(await tab.read()).toMatchObject({ draft: '', exchanges: [{ status: 'running' }] });
  await tab.run(() => document.querySelector('form button').remove());
  expect((await tab.last()).status).toBe('unclear');
});
