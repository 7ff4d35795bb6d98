import { describe, expect, test } from 'vitest';
import { useRig } from './rig.js';

const rig = useRig();
const choose = (tab, choice) =>
  tab.run(async (choice) => {
    globalThis.chosen = await page.choose(choice);
    return chosen.refusal ?? chosen.isStillChosen();
  }, choice);
async function sent(tab) {
  expect(await tab.run(() => document.querySelectorAll('[role=menu]').length)).toBe(0);
  await tab.send('hello');
  return rig.site.waitForMessage(() => true);
}

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test.for([
    [{ language: 'en' }, { model: '6.2', effort: 'high' }, { model: 'gpt-6-2', effort: 'extended' }],
    [
      { language: 'ja', pickerOpensOn: 'click' },
      { model: 'gpt-5-6', effort: 'max' },
      { model: 'gpt-5-6', effort: 'max' },
    ],
    [
      { language: 'ja', effort: 'max', model: 'gpt-6-2' },
      { model: '6', effort: 'extended' },
      { model: 'gpt-6', effort: 'extended' },
    ],
  ])('with %j, %j is chosen', async ([settings, choice, expected]) => {
    const tab = await rig.openReady({ layout, ...settings });
    expect(await choose(tab, choice)).toBe(true);
    expect(await sent(tab)).toMatchObject(expected);
  });

  test('a refusal lists the choices and changes nothing', async () => {
    const tab = await rig.openReady({ layout, effort: 'standard', disabledEfforts: ['pro'] });
    expect(await choose(tab, { model: 'GPT-5' })).toEqual({
      code: 'model_unavailable',
      message: expect.stringContaining(': 6.2, 6, GPT-5.6 Sol.'),
    });
    expect(await choose(tab, { effort: 'pro' })).toEqual({
      code: 'effort_unavailable',
      message: expect.stringContaining(': Instant, Medium, High, Extra High.'),
    });
    expect(await sent(tab)).toMatchObject({ model: 'gpt-6', effort: 'standard' });
  });

  test('a missing effort control is a refusal', async () => {
    const tab = await rig.openReady({ layout, efforts: [] });
    expect(await choose(tab, { model: '6.2', effort: 'high' })).toMatchObject({ code: 'effort_unavailable' });
  });

  test('a model that changes late is noticed', async () => {
    // Classic's later picker does not show the model while it is closed.
    const settling = rig.site.hold('modelLabel');
    const tab = await rig.openReady({ layout: layout.replace('section', 'article'), modelBeforeSettling: 'gpt-6-2' });
    expect(await choose(tab, { model: '6.2' })).toBe(true);
    settling.release();
    await expect.poll(() => tab.run(() => chosen.isStillChosen())).toBe(false);
  });

  test('Work is switched to Chat in any language, and no choice leaves the picker alone', async () => {
    const tab = await rig.openReady({ layout, mode: 'work', language: 'zh' });
    expect(await tab.run(() => page.mode())).toBe('work');
    await tab.run(() => page.setMode('chat'));
    expect(await choose(tab, {})).toBe(true);
    expect(await sent(tab)).toMatchObject({ mode: 'chat' });
    expect(rig.site.presses.map(({ kind }) => kind)).not.toContain('picker');
  });
});

const ladder = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase().replace(' ', '-') }));
const LATEST = { slug: 'gpt-6', label: 'Latest', version: '6' };
const SOL = { slug: 'gpt-5-6', label: 'GPT-5.6 Sol' };

test.for([
  ['three steps', { efforts: ladder('Instant', 'Medium', 'High'), effort: 'instant' }, { effort: 'high' }, 'high'],
  [
    'Max above Extra High',
    { efforts: ladder('Light', 'Medium', 'High', 'Extra High', 'Max', 'Ultra'), effort: 'light' },
    { effort: 'max' },
    'max',
  ],
  ['"Latest"', { models: [LATEST, SOL], model: 'gpt-5-6' }, { model: 'gpt-6' }, 'gpt-6'],
  ['a submenu of older models', { models: [LATEST, { ...SOL, isOlder: true }] }, { model: 'GPT-5.6 Sol' }, 'gpt-5-6'],
  ["Free's Think button", { effortControl: 'think' }, { effort: 'think' }, 'standard'],
])('a picker with %s', async ([, settings, choice, value]) => {
  const tab = await rig.openReady(settings);
  expect(await choose(tab, choice)).toBe(true);
  expect(await sent(tab)).toMatchObject({ [Object.keys(choice)[0]]: value });
});

test('"Latest" is refused where it stands for another version', async () => {
  const tab = await rig.openReady({ models: [LATEST, SOL] });
  expect(await choose(tab, { model: 'gpt-7' })).toMatchObject({ code: 'model_unavailable' });
});
