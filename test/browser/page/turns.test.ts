import { describe, expect, test } from 'vitest';
import { useRig } from './rig.js';

const rig = useRig();
const LITERAL = '# a_b *c* `d` \\e <b>&amp;\n\n\tindented\n    👩‍👩‍👧 https://example.com/a_b  end';

describe.for([
  ['shell-september', 'shell', 'ja'],
  ['shell-october', 'shell', 'de'],
  ['shell-november', 'shell', 'en'],
  ['classic-section', 'classic', 'zh'],
  ['classic-article', 'classic', 'pt'],
])('%s', ([layout, name, language]) => {
  test('a turn is written literally, followed, and done only at its end', async () => {
    const decoys = { stalePage: true, decoyButtons: true, linkWidgets: true, nbspReadBack: true, stopVanishes: true };
    const tab = await rig.openReady({ layout, language, ...decoys });
    expect(await tab.read()).toMatchObject({ layout: name, draft: '', hasStop: false, exchanges: [] });
    const turn = rig.site.nextTurn();
    await tab.send(LITERAL);
    const message = await turn.received;
    expect(message.text).toBe(LITERAL);

    turn.preamble('Let me look.');
    const marksTurns = layout === 'shell-october' || layout === 'shell-november';
    await expect.poll(tab.last).toMatchObject({ hasReply: true, status: marksTurns ? 'paused' : 'unclear' });
    turn.write('Something went wrong');
    await expect.poll(tab.last).toMatchObject({ status: 'running', answer: { markdown: 'Something went wrong' } });
    turn.finish('. Too many requests.');
    await expect.poll(tab.last).toMatchObject({
      id: message.id,
      status: 'done',
      answer: { markdown: 'Something went wrong. Too many requests.', messageId: message.answerId },
    });
    const { blocker, exchanges } = await tab.read();
    expect([blocker, exchanges.length, exchanges[0].trouble]).toEqual([undefined, 1, undefined]);
    expect(await tab.run(() => page.showsFirstExchange())).toBe(true);
    await expect.poll(() => tab.run(() => page.listedConversations())).toEqual([message.conversationId]);

    const second = rig.site.nextTurn().write('Half');
    await tab.send('continue');
    await expect.poll(tab.last).toMatchObject({ prompt: { text: 'continue' }, answer: { markdown: 'Half' } });
    await tab.run(() => page.stopButton().click());
    await second.ended;
    expect(rig.site.messages.at(-1).state).toBe('stopped');
    if (/october|november/.test(layout)) await expect.poll(tab.last).toMatchObject({ status: 'stopped' });
  });
});

test.for(['shell-november', 'classic-section'])('%s: a project has a title and a list of its own', async (layout) => {
  const project = rig.site.createProject('Garden plans');
  const exchanges = [{ prompt: 'p', answer: 'a' }];
  const inside = rig.site.createConversation({ exchanges, projectId: project.id });
  rig.site.createConversation({ exchanges });
  const home = await rig.openReady({ layout }, project.url);
  await expect
    .poll(() => home.run(() => [page.projectTitle(), page.listedConversations()]))
    .toEqual(['Garden plans', [inside.id]]);
  const chat = await rig.openReady({ layout }, inside.url);
  await expect.poll(chat.last).toMatchObject({ status: 'done' });
  expect((await chat.run(() => page.diagnose())).filter(({ status }) => status === 'broken')).toEqual([]);
  expect(await chat.run(() => page.projectTitle())).toBe('Garden plans');
});
