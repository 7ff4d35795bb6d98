import { expect, test } from 'vitest';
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
  write,
} from '../support/simulator-page.js';

useSimulatorPage();

const editorText = async (tab) => String(await texts(tab, 'form .ProseMirror'));
const chat = () => site.createConversation({ exchanges: [{ prompt: 'q', answer: 'a' }] });

test('a held preflight shows the bubble unsent, and a held id keeps the address provisional', async () => {
  const [preflight, realId] = [site.hold('preflight'), site.hold('realId')];
  const other = chat();
  site.configure({ newChatLandsOn: other.id });
  const tab = await open();
  await ask(tab, 'go');
  await preflight.reached;
  expect([await texts(tab, '[data-user-message-bubble]'), await editorText(tab), site.requests]).toEqual([
    ['go'],
    '',
    [],
  ]);
  preflight.release();
  await realId.reached;
  expect(await path(tab)).toMatch(/local-chatgpt/);
  realId.release();
  await expect.poll(() => path(tab)).toBe(`/c/${other.id}`);
  expect(site.messages[0].conversationId).not.toBe(other.id);
});

test('an enabled Send can ignore the click', async () => {
  site.configure({ ignoreSend: true });
  const tab = await open();
  await ask(tab, 'go');
  await expect.poll(() => site.presses).toMatchObject([{ kind: 'send' }]);
  expect([await editorText(tab), site.requests]).toEqual(['go', []]);
});

test('a preamble looks like a streaming answer, and Stop can vanish after it', async () => {
  site.configure({ stopVanishes: true, mode: 'work' });
  const turn = site.nextTurn().useTool('tea').preamble('Looking it up');
  const tab = await open();
  await ask(tab, 'go');
  await expect.poll(() => texts(tab, '[data-markdown-animated]')).toEqual(['Looking it up']);
  expect([await texts(tab, '[aria-label=Stop]'), await answers(tab)]).toEqual([[], []]);
  expect(await turn.finish('Tea').ended).toMatchObject({ mode: 'work' });
  await expect.poll(() => answers(tab)).toEqual(['Tea']);
});

test('a turn can be answered before it mounts', async () => {
  const mount = site.hold('turnMount');
  const tab = await open(chat().url);
  const turn = site.nextTurn().finish('b');
  await ask(tab, 'q');
  await turn.ended;
  expect(await answers(tab)).toEqual(['a']);
  mount.release();
  await expect.poll(() => answers(tab)).toEqual(['a', 'b']);
});

test('a stream that never resumes gives its answer only to a reload', async () => {
  site.configure({ resume: 'never', pollMs: 50 });
  const tab = await open(chat().url, false);
  const turn = site.nextTurn().write('b');
  await ask(tab, 'go');
  await expect.poll(() => answers(tab)).toEqual(['a', 'b']);
  await turn.cut().finish('c').ended;
  await expect.poll(async () => String(await texts(tab, '[role=status]'))).toContain('Connection interrupted');
  expect(await answers(tab)).toEqual(['a', 'b']);
  await browser.reloadTab(tab);
  await expect.poll(() => answers(tab)).toEqual(['a', 'bc']);
});

test.for([
  [{ corruptEditor: true }, 'abcdefghij', 'abcdef¤hij', 'abcdef¤hij'],
  [{ nbspReadBack: true }, 'a   b', 'a\u00a0\u00a0 b', 'a   b'],
])('with %o, the editor shows other text than was written', async ([settings, written, shown, sent]) => {
  site.configure(settings);
  const tab = await open();
  await write(tab, written, 'pasteText');
  expect(await editorText(tab)).toBe(shown);
  await click(tab, sendButton);
  expect((await site.waitForMessage()).text).toBe(sent);
});

test('hydration wipes early text, a draft returns late, and the model changes by itself', async () => {
  site.configure({ hydrationWipe: true, savedDraft: 'left over', modelBeforeSettling: 'gpt-6-2' });
  const [hydration, draft, label] = ['hydration', 'draftRestore', 'modelLabel'].map((gate) => site.hold(gate));
  const tab = await open();
  const model = async () => String(await texts(tab, '[data-codex-intelligence-trigger]'));
  await write(tab, 'early', 'pasteText');
  expect(await texts(tab, 'textarea#pending-home-input')).toHaveLength(1);
  hydration.release();
  await expect.poll(() => editorText(tab)).toBe('');
  draft.release();
  await expect.poll(() => editorText(tab)).toBe('left over');
  expect(await model()).toContain('6.2 Instant');
  label.release();
  await expect.poll(model).toContain('6 Instant');
});

test('a throttled load has neither an alert nor a composer, and an expired session has a dialog', async () => {
  site.configure({ loadFault: 'throttled' });
  const tab = await open(chat().url);
  await expect.poll(async () => String(await texts(tab, 'main'))).toContain('Could not load');
  expect(await texts(tab, 'form, [role=alert]')).toEqual([]);
  site.configure({ loadFault: 'none' });
  await browser.reloadTab(tab);
  await expect.poll(() => answers(tab)).toEqual(['a']);
  site.configure({ session: 'expired' });
  await ask(tab, 'go');
  await shows(tab, '#modal-expired-session');
  expect(site.messages).toEqual([]);
});
