// A conversation keeps its model, effort and pending research, and none of them becomes the person's own.
import { beforeEach, describe, expect, test } from 'vitest';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
const sentWith = () => rig.site.messages.map(({ model, effort }) => `${model} ${effort ?? 'none'}`);

describe.for(['shell-november', 'classic-section'])('in %s', (layout) => {
  beforeEach(() => rig.startOver({ layout }));

  test("a follow-up keeps its conversation's choice, and a plain ask has the person's", async () => {
    const first = await rig.turn({ prompt: 'Review', model: '6.2', effort: 'Pro' });
    await rig.turn({ prompt: 'Another matter', model: 'GPT-5.6 Sol' });
    await rig.turn({ prompt: 'Is the bug real?', after: first.key });
    await rig.turn({ prompt: 'Quickly', conversation: first.key, effort: 'Medium' });
    await rig.turn({ prompt: 'And then?', conversation: first.conversationUrl });
    await rig.turn({ prompt: 'Plain' });
    expect(sentWith()).toEqual([
      'gpt-6-2 pro',
      'gpt-5-6 none',
      'gpt-6-2 pro',
      'gpt-6-2 standard',
      'gpt-6-2 standard',
      'gpt-6 none',
    ]);
  });
});

test("the person's next message has their own model and effort, where the site remembers the picker", async () => {
  await rig.startOver({ remembersPicks: true });
  await rig.turn({ prompt: 'Ours', model: 'GPT-5.6 Sol', effort: 'Pro' });
  await expect.poll(() => rig.site.settings).toMatchObject({ model: 'gpt-6', effort: 'none' });
  const tab = await rig.browser.openTab('https://chatgpt.com/');
  await rig.browser.typeInto(tab, 'Mine', { submit: true });
  await expect.poll(sentWith).toEqual(['gpt-5-6 pro', 'gpt-6 none']);
});

test('turns that start together each go with their own choice', async () => {
  await rig.startOver({ remembersPicks: true, effort: 'standard' });
  const requests = [{ prompt: 'a', effort: 'Pro' }, { prompt: 'b' }, { prompt: 'c', model: '6.2' }, { prompt: 'd' }];
  await Promise.all(requests.map((request) => rig.turn(request)));
  const byPrompt = rig.site.messages.map(({ text }, at) => `${text.at(-1)}: ${sentWith()[at]}`);
  expect(byPrompt.sort()).toEqual(['a: gpt-6 pro', 'b: gpt-6 standard', 'c: gpt-6-2 standard', 'd: gpt-6 standard']);
});

test('an effort that the person has chosen since stays', async () => {
  await rig.startOver({ effort: 'standard' });
  await rig.turn({ prompt: 'One', effort: 'High' });
  await rig.startOver({ effort: 'max' });
  await rig.turn({ prompt: 'Two' });
  expect(sentWith()).toEqual(['gpt-6 max']);
});

test("a plain turn is not sent with our choice when the person's own cannot be put back", async () => {
  await rig.startOver({ effort: 'standard' });
  await rig.turn({ prompt: 'One', effort: 'Pro' });
  await rig.startOver({ effort: 'pro', pickerTakesBack: true });
  expect(await rig.turn({ prompt: 'Two' })).toMatchObject({ state: 'not_sent', error: { code: 'effort_unavailable' } });
  expect(rig.site.requests).toEqual([]);
});

test("the reply to research's question keeps the tool, and the turn after the report does not", async () => {
  await rig.startOver({}, { timing: { researchMs: 200 } });
  rig.site.nextTurn().finish('Which region?');
  const question = await rig.turn({ prompt: 'Heat pumps', tool: 'research' });
  rig.site.script('# Report');
  const report = await rig.turn({ prompt: 'Norway', after: question.key });
  await rig.turn({ prompt: 'Thank you', after: report.key });
  expect([question.answer.toolIgnored, report.answer]).toMatchObject([
    true,
    { tool: 'research', markdown: '# Report' },
  ]);
  expect(rig.site.messages.map(({ tool }) => tool)).toEqual(['research', 'research', undefined]);
});
