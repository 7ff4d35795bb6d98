import { expect, test } from 'vitest';
import { defaultAnswer } from '../../simulator/index.js';
import {
  answers,
  ask,
  browser,
  click,
  open,
  path,
  sendButton,
  shows,
  site,
  texts,
  useSimulatorPage,
} from '../support/simulator-page.js';

useSimulatorPage();

test.for(['dom', 'insertHTML', 'pasteHtml', 'pasteText'])(
  'literal text written by %s arrives exactly',
  async (method) => {
    const prompt = '# a_b *c* `d` \\ <b>& 👩‍💻\n\n\tx\n    y  z';
    await ask(await open(), prompt, method);
    expect((await site.waitForMessage()).text).toBe(prompt);
  },
);

test('other text is escaped as Markdown', async () => {
  await ask(await open(), 'a_b\n# c', 'insertText');
  expect((await site.waitForMessage()).text).toBe('a\\_b\\\n\\# c');
});

test('a new project chat in a hidden tab moves from a provisional id to the real one', async () => {
  const project = site.createProject('My work');
  const tab = await open(project.url);
  const turn = site.nextTurn({ hold: 'store' });
  await ask(tab, 'hello');
  await turn.arrived;
  await shows(tab, '[data-turn-key=pending-chatgpt-submit]');
  expect(await path(tab)).toMatch(/^\/c\/local-chatgpt%3A/);
  expect(await browser.evaluate(tab, () => document.hidden)).toBe(true);
  expect(site.messages).toEqual([]);
  const message = await turn.release().finish('**Hi** there').ended;
  await shows(tab, `[data-turn-key="${message.id}"] [data-talvt-turn-state=complete]`);
  expect(await path(tab)).toBe(`/g/${project.slug}/c/${message.conversationId}`);
  expect(await answers(tab)).toEqual(['Hi there']);
});

test('a turn outlives a reload and a cut', async () => {
  const tab = await open(site.createConversation({ exchanges: [{ prompt: 'one', answer: 'first' }] }).url);
  const turn = site.nextTurn().write('a');
  await ask(tab, 'two');
  await turn.received;
  await browser.reloadTab(tab);
  turn.write('b');
  await expect.poll(() => answers(tab)).toEqual(['first', 'ab']);
  turn.cut().finish('c');
  await expect.poll(() => answers(tab)).toEqual(['first', 'abc']);
  expect(site.messages).toHaveLength(1);
});

test('Stop ends the turn, and the next load still shows that', async () => {
  const tab = await open();
  const turn = site.nextTurn().write('part');
  await ask(tab, 'go');
  await expect.poll(() => answers(tab)).toEqual(['part']);
  await click(tab, '[aria-label=Stop]');
  expect((await turn.ended).state).toBe('stopped');
  await browser.reloadTab(tab);
  await shows(tab, '[data-talvt-turn-state=cancelled]');
});

test("a person's draft returns in the next new chat, and Enter sends it", async () => {
  await browser.typeInto(await open(site.url, false), 'half');
  const tab = await open(site.url, false);
  await browser.typeInto(tab, ' done', { submit: true });
  await expect.poll(() => answers(tab)).toEqual([defaultAnswer('half done')]);
});

test.for([
  { layout: 'shell-september', language: 'ja', answerStyle: 'merged', loadFormat: 'mapping' },
  { layout: 'shell-october', language: 'zh', answerStyle: 'dil', transport: 'websocket' },
  { layout: 'shell-november', language: 'de', transport: 'resume', chunkBytes: 97, preflight: 'ahead' },
  { layout: 'classic-section', language: 'pt', answerStyle: 'wholeMessages' },
  { layout: 'classic-article', answerStyle: 'noChannel', echo: 'none' },
])('a turn is shown, and again after a reload, with %o', async (settings) => {
  site.configure(settings);
  site.script((_message, turn) => turn.think('Hmm').useTool('tea').finish('Tea, **hot**! ☕'));
  const tab = await open();
  await ask(tab, 'drink?');
  await expect.poll(() => answers(tab)).toEqual(['Tea, hot! ☕']);
  await browser.reloadTab(tab);
  await expect.poll(() => answers(tab)).toEqual(['Tea, hot! ☕']);
});

test('the signed-out page has a composer that really sends', async () => {
  site.configure({ session: 'signedOut' });
  const tab = await open(site.url, false);
  await browser.typeInto(tab, 'anyone');
  await click(tab, sendButton);
  await shows(tab, '[data-message-complete]');
  expect(await answers(tab)).toEqual([defaultAnswer('anyone')]);
  expect(site.messages).toMatchObject([{ account: 'anonymous' }]);
});

test.for([{ resume: 'replay' }, { resume: 'tokenless' }, { resume: 'persisted' }, { transport: 'websocket' }])(
  'the page recovers from a cut with %o',
  async (settings) => {
    site.configure({ ...settings, pollMs: 50 });
    const tab = await open(site.url, false);
    const turn = site.nextTurn().write('a');
    await ask(tab, 'go');
    await expect.poll(() => answers(tab)).toEqual(['a']);
    turn.cut().finish('b');
    await shows(tab, '[data-talvt-turn-state=complete]');
    expect(await answers(tab)).toEqual(['ab']);
  },
);

test.for([
  ['lostBeforeStore', 0, 'A network error occurred'],
  ['lostAfterStore', 1, 'A network error occurred'],
  ['failedTurn', 1, 'Error in message stream'],
  ['fullAfterAnswer', 1, 'maximum length'],
  ['usageCap', 0, 'usage limit'],
  ['badGateway', 0, 'Something went wrong'],
])('the send fault %s stores %i and says "%s"', async ([sendFault, stored, words]) => {
  site.configure({ sendFault });
  const tab = await open();
  await ask(tab, 'go');
  await expect.poll(async () => String(await texts(tab, 'aside[role=alert]'))).toContain(words);
  expect([site.requests.length, site.messages.length]).toEqual([1, stored]);
});

test('a block stays until the page is reloaded', async () => {
  const { url } = site.createConversation({ exchanges: [{ prompt: 'q', answer: 'a' }] });
  site.configure({ challenge: 'page' });
  const tab = await open(url);
  site.configure({ challenge: 'none', loadFault: 'rateLimit' });
  expect(await texts(tab, 'title')).toEqual(['Just a moment...']);
  await browser.reloadTab(tab);
  await expect.poll(() => texts(tab, '[role=dialog] h2')).toEqual(['Too many requests']);
  site.configure({ loadFault: 'none' });
  await browser.reloadTab(tab);
  await expect.poll(() => answers(tab)).toEqual(['a']);
  // A page can be drawn before its socket, by which it is updated, has opened.
  const update = () => site.updateOpenPages({ dialog: 'announcement' });
  await expect.poll(() => update().then(() => texts(tab, '[role=dialog] h2'))).toHaveLength(1);
});

test('a large paste is uploaded, and Send does nothing until that is done', async () => {
  const [upload] = [site.hold('upload'), site.hold('uploadBusySign')];
  const tab = await open();
  await ask(tab, 'x'.repeat(10_001), 'pasteText');
  await upload.reached;
  expect(await texts(tab, '[data-turn-key], [role=progressbar]')).toEqual([]);
  upload.release();
  // The same element becomes Stop once a click has worked, so only Send may be clicked again.
  const clickSend = () => browser.evaluate(tab, (css) => document.querySelector(css)?.click(), sendButton);
  await expect.poll(() => clickSend().then(() => site.messages.length)).toBe(1);
  expect(site.messages[0]).toMatchObject({ text: '', attachments: [{ bytes: Buffer.alloc(10_001, 'x') }] });
});

test('the picker opens on pointerdown, and its choice becomes the default', async () => {
  const tab = await open();
  const fire = async (css, type, fields = {}) => {
    await shows(tab, css);
    await browser.evaluate(
      tab,
      ([css, type, fields]) =>
        document
          .querySelector(css)
          .dispatchEvent(new (fields.key ? KeyboardEvent : PointerEvent)(type, { bubbles: true, ...fields })),
      [css, type, fields],
    );
  };
  await fire('[data-codex-intelligence-trigger]', 'pointerdown');
  await fire('[role=slider]', 'keydown', { key: 'ArrowRight' });
  await click(tab, '[role=menuitem]');
  await click(tab, '[data-model-picker-view=advanced] [role=menuitemradio]');
  await ask(tab, 'go');
  expect(await site.waitForMessage()).toMatchObject({ model: 'gpt-6-2', effort: 'standard' });
  expect(site.settings).toMatchObject({ model: 'gpt-6-2', effort: 'standard' });
});

test('with rendering on frames, a hidden tab has no turns until it is shown', async () => {
  site.configure({ rendering: 'frames' });
  const tab = await open();
  const turn = site.nextTurn();
  await ask(tab, 'go');
  await shows(tab, '[aria-label=Stop]');
  turn.finish('done');
  await shows(tab, '[aria-label="Start Voice"]');
  expect(await texts(tab, '[data-turn-key]')).toEqual([]);
  await browser.activateTab(tab);
  await expect.poll(() => answers(tab)).toEqual(['done']);
});

test.for(['shell-september', 'shell-november', 'classic-section'])(
  '%s mounts six turns, and scrolls back to the first',
  async (layout) => {
    site.configure({ layout });
    const exchanges = Array.from({ length: 25 }, (_, index) => ({ prompt: `q${index}`, answer: `a${index}` }));
    const tab = await open(site.createConversation({ exchanges }).url, false);
    await expect.poll(() => answers(tab)).toEqual(['a19', 'a20', 'a21', 'a22', 'a23', 'a24']);
    const scrollUp = () => {
      const scroller = document.querySelector('.thread-scroll-container, [data-scroll-root]');
      scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: -600 }));
      scroller.scrollTop -= 600;
    };
    await expect.poll(() => browser.evaluate(tab, scrollUp).then(() => answers(tab))).toContain('a0');
  },
);

test('an answer has gaps in long code, TeX, a table and a citation', async () => {
  site.configure({ codeBlock: 'codemirror' });
  const markdown = `\`\`\`js\n${'line\n'.repeat(312)}\`\`\`\n\n|a|b|\n|-|-|\n|1|2|\n\n\\(x^2\\) `;
  site.nextTurn().write(markdown).cite({ title: 'Source', url: 'https://example.com/' }).finish();
  const tab = await open();
  await ask(tab, 'go');
  await shows(tab, '[data-talvt-turn-state=complete] .cm-gap');
  expect(await texts(tab, '.cm-line')).toHaveLength(66);
  expect(await texts(tab, 'td, annotation, [data-testid=chatgpt-citation]')).toEqual(['1', '2', 'x^2', 'Source']);
});
