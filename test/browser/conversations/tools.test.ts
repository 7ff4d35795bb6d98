import { beforeEach, describe, expect, test } from 'vitest';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const editorText = () => rig.inTab(() => [document.querySelector('form .ProseMirror').textContent]);
const efforts = () => rig.site.messages.map(({ effort }) => effort);

describe.for([
  ['shell-november', 'de'],
  ['classic-section', 'ja'],
])('%s in %s', ([layout, language]) => {
  beforeEach(() => rig.site.configure({ layout, language, apps: ['Tracker Pro', 'Tracker'] }));

  test('each tool and app goes with its own turn, and with no other', async () => {
    rig.site.configure({ toolIgnored: 'byModel' });
    const conversation = rig.storedChat().url;
    const asked = [{ tool: 'search' }, {}, { tool: 'research' }, { tool: 'image' }, { app: 'tracker' }, {}];
    const prompt = 'Look_at *this*\nhttps://example.com/a';
    for (const options of asked) expect((await rig.turn({ prompt, conversation, ...options })).state).toBe('done');
    expect(rig.site.messages.map(({ hints, tool, app }) => [hints.length, app === 'Tracker' ? app : tool])).toEqual([
      [1, 'search'],
      [0, undefined],
      [1, 'research'],
      [1, 'image'],
      [1, 'Tracker'],
      [0, undefined],
    ]);
    for (const { text } of rig.site.messages) expect(text.slice(-prompt.length - 1)).toBe(`\n${prompt}`);
  });

  test('`models` marks what is disabled, and leaves the choice as it was', async () => {
    rig.site.configure({ effort: 'standard', disabledEfforts: ['pro'], disabledModels: ['gpt-6-2'] });
    const choices = await rig.client.models();
    expect(choices.models).toEqual([
      { name: '6.2', chosen: false, disabled: true },
      { name: '6', chosen: true, disabled: false },
      { name: 'GPT-5.6 Sol', chosen: false, disabled: false },
    ]);
    expect(choices.efforts.map(({ chosen }) => chosen)).toEqual([false, true, false, false, false]);
    expect(choices.efforts.map(({ disabled }) => disabled)).toEqual([false, false, false, false, true]);
    expect(choices.efforts[2].name).toBe({ de: 'Hoch', ja: '高い' }[language]);
    await rig.turn({ prompt: 'As before' });
    expect(efforts()).toEqual(['standard']);
  });

  test('a temporary chat is continued in its tab, and a lost one is never replaced', async () => {
    const first = await rig.turn({ prompt: 'One', temporary: true });
    const second = await rig.turn({ prompt: 'Two', after: first.key, tool: 'search' });
    expect([first.state, second.state]).toEqual(['done', 'done']);
    await rig.browser.closeTab(await rig.tabOn('temporary-chat'));
    expect(await rig.turn({ prompt: 'Three', after: second.key })).toMatchObject({
      state: 'not_sent',
      error: { code: 'temporary_chat_lost' },
    });
    const { conversationId } = rig.site.messages[0];
    expect(rig.site.requests).toHaveLength(2);
    expect(rig.site.messages).toMatchObject(Array(2).fill({ temporary: true, conversationId }));
  });
});

test.for([{ missingTools: ['search'] }, { toolIgnored: 'byMenu' }])('with %j nothing is sent or left', async (site) => {
  rig.site.configure(site);
  expect(await rig.turn({ prompt: 'Find it', tool: 'search', conversation: rig.storedChat().url })).toMatchObject({
    state: 'not_sent',
    error: { code: 'tool_unavailable', message: expect.stringContaining('Create image') },
  });
  expect([rig.site.requests, await editorText()]).toEqual([[], ['']]);
});

test.for(['stripped', 'ignored'])('a temporary address that is %s sends nothing', async (temporaryChats) => {
  rig.site.configure({ temporaryChats });
  const turn = await rig.turn({ prompt: 'Private', temporary: true });
  expect(turn).toMatchObject({ state: 'not_sent', error: { code: 'temporary_unavailable' } });
  expect(rig.site.requests).toEqual([]);
});

test('at a limit, the efforts among the model rows are listed as efforts', async () => {
  const disabledEfforts = ['standard', 'extended', 'max', 'pro'];
  rig.site.configure({ limitView: true, language: 'de', effort: 'none', disabledEfforts });
  const choices = await rig.client.models();
  expect(choices.models.map(({ name }) => name)).toEqual(['6.2', '6', 'GPT-5.6 Sol']);
  expect(choices.efforts.map(({ name, disabled }) => (disabled ? `(${name})` : name)).join()).toBe(
    'Sofort,(Mittel),(Hoch),(Extra Hoch),(Pro)',
  );
});
