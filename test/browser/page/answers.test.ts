import { describe, expect, test } from 'vitest';
import { useRig } from './rig.js';

const rig = useRig();
const RICH = [
  '## Title',
  'Some **bold**, *italic*, ~~gone~~, `a_b` and [a link](https://example.com/x). Keep snake_case, 2 * 3 and a[0].',
  '- one\n  - nested\n- two',
  '3. third\n4. fourth',
  '> quoted',
  '```python\ndef f():\n\n    return "*"\n```',
  '| a | b |\n| --- | --- |\n| 1 | x \\| y |',
  'Inline \\(x_1^2\\) here.',
  '\\[\n\\frac{a}{b}\n\\]',
].join('\n\n');

async function stored(settings, exchanges) {
  const { url } = rig.site.createConversation({ exchanges });
  const tab = await rig.openReady(settings, url);
  await expect.poll(tab.last).toMatchObject({ status: 'done' });
  return tab;
}
async function asked(settings, drive) {
  const tab = await rig.openReady(settings);
  const turn = rig.site.nextTurn();
  drive(turn);
  await tab.send('hello');
  await turn.received;
  return tab;
}

test.for([
  { codeBlock: 'pre' },
  { codeBlock: 'code', mathMarkup: 'source', messageIds: 'several' },
  { codeBlock: 'codemirror', messageIds: 'empty' },
  { editableAnswers: true },
  { answerStyle: 'dil' },
  { layout: 'shell-october', unitlessAnswers: true },
  { layout: 'classic-section' },
  { layout: 'classic-article', codeBlock: 'codemirror' },
])('Markdown comes back as written with %j', async (settings) => {
  const tab = await asked(settings, (turn) => turn.finish(RICH));
  await expect.poll(tab.last).toMatchObject({ status: 'done' });
  const messageId = settings.unitlessAnswers ? undefined : rig.site.messages[0].answerId;
  const { answer } = await tab.last();
  expect([answer.markdown, answer.lossy, answer.messageId]).toEqual([RICH, undefined, messageId]);
  expect((await tab.read()).draft).toBe('');
});

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test('a long conversation is read as far as it is mounted, and scrolls back', async () => {
    const code = `\`\`\`js\n${Array.from({ length: 312 }, (_, line) => `f(${line});`).join('\n')}\n\`\`\``;
    const exchanges = Array.from({ length: 25 }, (_, index) => ({ prompt: `p${index}`, answer: `a${index}` }));
    exchanges.push({ prompt: 'long '.repeat(3000), answer: code });
    const tab = await stored({ layout, codeBlock: 'codemirror' }, exchanges);
    const last = await tab.last();
    expect(last.answer.lossy).toMatch(/code block/);
    expect(last.prompt).toEqual({ text: 'long '.repeat(2048).trim(), isCut: true });
    expect(await tab.run(() => page.showsFirstExchange())).toBe(false);

    const scrolled = (end) => async () => {
      await tab.run((end) => page.scrollTo(end), end);
      return (await tab.read()).exchanges.map(
        ({ prompt, answer }) => `${prompt.text.slice(0, 4)}:${answer?.markdown[0]}`,
      );
    };
    await expect.poll(scrolled('oldest')).toContain('p0:a');
    await expect.poll(scrolled('newest')).toContain('long:`');
  });

  test('citations, files and images', async () => {
    const source = { title: 'Source', url: 'https://example.com/s' };
    const tab = await asked({ layout }, (turn) => turn.write('See ').cite(source).file('data.csv').image().finish());
    await expect.poll(tab.last).toMatchObject({ status: 'done' });
    const { answer } = await tab.last();
    expect(answer.markdown).toMatch(/^See \[[^\]]+\]\(https:\/\/example\.com\/s/);
    expect(answer.artifacts).toMatchObject([{ kind: 'image' }, { kind: 'file', name: 'data.csv' }]);
  });

  test.for([
    ['an image alone', (turn) => turn.image().finishWithoutText(), { artifacts: [{ kind: 'image' }] }],
    ['a report in a frame', (turn) => turn.research().finishWithoutText(), { lossy: expect.stringMatching(/frame/) }],
  ])('%s ends the turn', async ([, drive, answer]) => {
    const tab = await asked({ layout }, drive);
    await expect.poll(tab.last).toMatchObject({ status: 'done', answer });
  });

  test('an answer that a hidden tab stopped drawing is not done', async () => {
    let turn;
    const tab = await asked({ layout, rendering: 'partialWhenHidden' }, (next) => {
      turn = next.write('Half');
    });
    await expect.poll(tab.last).toMatchObject({ status: 'running', answer: { markdown: 'Half' } });
    turn.finish(' and the rest.');
    await tab.waitFor(() => !page.stopButton());
    expect(await tab.last()).toMatchObject({ status: 'paused', answer: { markdown: 'Half' } });
  });

  test('an answer whose text has not mounted is not done', async () => {
    const mount = rig.site.hold('answerMount');
    const { url } = rig.site.createConversation({ exchanges: [{ prompt: 'p', answer: 'a' }] });
    const tab = await rig.open({ layout }, url);
    await expect.poll(tab.last).toMatchObject({ status: 'unclear' });
    mount.release();
    await expect.poll(tab.last).toMatchObject({ status: 'done', answer: { markdown: 'a' } });
  });
});

test('a component answer gives its card’s text', async () => {
  const tab = await asked({ answerStyle: 'dil' }, (turn) =>
    turn.write('Look:\n\n').widget('<box>7</box>', '7').finish(),
  );
  await expect
    .poll(tab.last)
    .toMatchObject({ status: 'done', answer: { markdown: expect.stringMatching(/^Look:\s+7/) } });
  expect((await tab.last()).answer.lossy).toBeUndefined();
});

test('a bubble that the server has not got has no id and no reply', async () => {
  rig.site.hold('preflight');
  const tab = await rig.openReady();
  await tab.send('hello');
  await expect.poll(tab.last).toEqual({ prompt: { text: 'hello', isCut: false }, status: 'running', hasReply: false });
});
