// Commands in a page with no stream witness and no broker, where a test can act between the permit and the click.
import { describe, expect, test } from 'vitest';
import { useRig } from '../page/rig.js';

const rig = useRig();
const MARKER = 'ttabcdefghijklmn';
const TEXT = `${MARKER}\nHello`;
const exchanges = [{ prompt: 'Start', answer: 'Started' }];

async function openChat(settings, seed) {
  const { id, url } = rig.site.createConversation({ exchanges, ...seed });
  const tab = await rig.openReady(settings, url);
  await tab.waitFor(() => page.lastExchange()?.status() === 'done');
  const identity = { namespace: 'chatgpt.conversation', conversationId: id, canonicalUrl: url };
  const run = (fields, meanwhile = () => {}) =>
    tab.run(
      ([fields, code]) => page.command(fields, new Function(`return ${code}`)()),
      [{ identity, ...fields }, `${meanwhile}`],
    );
  const dispatch = ({ fingerprint = null, follows, ...draft } = {}, meanwhile = undefined) => {
    const fence = { fingerprint, page: { shows: 'conversation', lastPromptId: follows } };
    return run(
      {
        kind: 'dispatch',
        attemptId: 'a',
        marker: MARKER,
        draft: { text: TEXT, mode: 'send', files: [], fence, ...draft },
      },
      meanwhile,
    );
  };
  return { id, tab, run, dispatch };
}

test('another account, before the filling or at the click, gets nothing', async () => {
  const { tab, dispatch } = await openChat();
  const fingerprint = await tab.run(() => page.fingerprint());
  const refusal = { code: 'account_changed', draftLeft: false };
  expect(await dispatch({ fingerprint: 'another' })).toEqual(
    expect.not.objectContaining({ nonce: expect.any(String) }),
  );
  const signInAnew = () => document.documentElement.setAttribute('data-theme-user-id', 'user-another');
  expect(await dispatch({ fingerprint }, signInAnew)).toMatchObject({ nonce: expect.any(String), refusal });
  expect(rig.site.requests).toEqual([]);
});

test('a prompt follows only the prompt that it names', async () => {
  const { tab, dispatch } = await openChat();
  for (const follows of [null, 'another'])
    expect((await dispatch({ follows })).refusal.code).toBe('conversation_moved');
  expect((await dispatch({ follows: (await tab.last()).id })).mutation).toBe('attempted');
});

test('a draft that a person adds to counts as left, and once they send it, as delivered', async () => {
  const { tab, dispatch } = await openChat();
  const addWords = () => page.composer().write(`Please: ${page.composer().text()} and more`);
  expect((await dispatch({}, addWords)).refusal.draftLeft).toBe(true);
  expect((await dispatch()).refusal).toMatchObject({ code: 'composer_not_empty', draftLeft: true });
  await tab.run(() => page.composer().sendButton().click());
  await tab.waitFor(() => page.exchanges()[1]?.status() === 'done');
  expect((await dispatch()).refusal).toMatchObject({ code: 'already_delivered', draftLeft: true });
  expect(rig.site.requests).toHaveLength(1);
});

test('a pill that goes before the click is a refusal, and a chip from an earlier turn is removed', async () => {
  const { tab, dispatch } = await openChat();
  const rewrite = () => page.composer().write(page.composer().text());
  expect((await dispatch({ tool: 'search' }, rewrite)).refusal).toMatchObject({
    code: 'tool_unavailable',
    draftLeft: false,
  });
  await tab.run(() => {
    const chip = Object.assign(document.createElement('button'), { type: 'button', ariaLabel: 'Remove Web search' });
    chip.append('Web search');
    chip.onclick = () => {
      globalThis.wasRemoved = true;
      chip.remove();
    };
    document.querySelector('form .ProseMirror').after(chip);
  });
  expect((await dispatch()).mutation).toBe('attempted');
  expect(await tab.run(() => globalThis.wasRemoved)).toBe(true);
});

test('no key is pressed while an approval card shows', async () => {
  const tab = await rig.openReady({ effort: 'standard' });
  const outcome = await tab.run(async () => {
    const keys = [];
    addEventListener('keydown', ({ key }) => keys.push(key), true);
    document.documentElement.insertAdjacentHTML(
      'beforeend',
      '<div data-codex-approval-surface="true"><button>Deny</button></div>',
    );
    const hasModel = (await page.choose({ model: '6.2' })).isStillChosen();
    const effort = await page.choose({ effort: 'high' });
    return [hasModel, effort.refusal.code, keys, document.querySelectorAll('[role=menu]').length];
  });
  expect(outcome).toEqual([true, 'approval_needed', [], 0]);
});

describe.for([
  ['shell-october', 'de', {}],
  ['classic-article', 'ja', { headerMenu: false, sidebar: 'collapsed' }],
])('%s in %s with %j', ([layout, language, more]) => {
  test('chats are listed, renamed and archived', async () => {
    for (let count = 0; count < 44; count++) rig.site.createConversation({ exchanges });
    const { id, tab, run } = await openChat({ layout, language, ...more }, { title: 'Before' });
    const listed = await run({ kind: 'list_chats', count: 40 });
    expect([listed.chats?.length, listed.chats?.[0]]).toEqual([45, { conversationId: id, title: 'Before' }]);
    expect(await tab.run(() => !document.querySelector('.sidebar-row'))).toBe(more.sidebar === 'collapsed');
    expect(await run({ kind: 'rename', title: 'After' })).toEqual({ kind: 'renamed' });
    expect(rig.site.conversation(id).title).toBe('After');
    expect((await run({ kind: 'describe_chat' })).chat).toMatchObject({ conversationId: id, title: 'After' });
    expect(await run({ kind: 'archive' })).toEqual({ kind: 'archived' });
    expect(rig.site.conversation(id).archived).toBe(true);
  });

  test('a choice that the picker takes back is a refusal', async () => {
    const { dispatch } = await openChat({ layout, language, pickerTakesBack: true });
    expect((await dispatch({ model: '6.2' })).refusal.code).toBe('model_unavailable');
  });
});

test('a list that is throttled part way is no list', async () => {
  for (let count = 0; count < 40; count++) rig.site.createConversation({ exchanges });
  const { run } = await openChat();
  expect((await run({ kind: 'list_chats' })).isListed).toBe(true);
  rig.site.configure({ listFault: 'rateLimit' });
  expect(await run({ kind: 'list_chats', count: 40 })).toMatchObject({ kind: 'failed', code: 'list_unavailable' });
});
