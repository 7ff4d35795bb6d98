import { describe, expect, test } from 'vitest';
import { withoutMarker } from '../../support/rig.js';
import { Stage } from './stage.js';

const stage = new Stage();

test('a call that is repeated while the reply to its send is held joins the first', async () => {
  const held = stage.rig.site.nextTurn({ hold: 'response' });
  const request = await stage.ask({ conversation: stage.oldChat().url });
  await held.received;
  expect(await stage.rig.client.wait(request.key, { timeoutMs: 50 })).toMatchObject({ state: 'sending' });
  expect(await (await stage.rig.connect()).ask(request)).toMatchObject({ replayed: true, mutation: 'attempted' });
  held.release().finish('At last.');
  await stage.expectAnsweredByOnePress(request);
});

describe.for(['an existing chat', 'a new chat'])('under a connection-lost banner in %s', (chat) => {
  const ask = () => stage.ask(chat === 'a new chat' ? {} : { conversation: stage.oldChat().url });

  test('a turn that was stored is done, and Retry is not pressed', async () => {
    stage.rig.site.configure({ sendFault: 'lostAfterStore' });
    await stage.expectAnsweredByOnePress(await ask());
  });

  test('a turn that was not stored is unknown, and Retry is not pressed', async () => {
    stage.rig.site.configure({ sendFault: 'lostBeforeStore' });
    await stage.expectUnknown(await ask());
    expect(stage.presses()).toEqual(['send']);
    expect(stage.rig.site.messages).toEqual([]);
  });
});

test.for([true, false])('a prompt that renders unlike its source is confirmed (streamWitness %s)', async (witness) => {
  await stage.rig.configure({ streamWitness: witness });
  const prompt = '# Plan\n\n1. **First** step\n2. `second`\n\n- a_b_c\n\n```js\nconst a = 1;\n```';
  await stage.expectAnsweredByOnePress(await stage.ask({ prompt, conversation: stage.oldChat().url }));
  expect(withoutMarker(stage.rig.site.messages[0].text)).toBe(prompt);
});

test.for([true, false])(
  "an ignored click is unknown, and takes no later prompt's answer (marker %s)",
  async (marker) => {
    const { site, client } = stage.rig;
    const same = { prompt: 'Continue', conversation: stage.oldChat().url, marker };
    site.configure({ ignoreSend: true });
    const ignored = await stage.ask(same);
    await expect.poll(() => stage.presses()).toEqual(['send']);
    site.configure({ ignoreSend: false });
    await stage.expectUnknown(ignored);

    const later = await client.wait((await stage.ask(same)).key);
    expect(site.requests).toHaveLength(1);
    expect(later).toMatchObject({ state: 'done', userMessageId: site.messages[0].id });
    expect(await client.recheck(ignored.key)).toMatchObject({ state: 'unknown' });
    expect(stage.presses()).toEqual(['send', 'send']);
  },
);

test('a page that dies after the click and before its request leaves the turn unknown', async () => {
  const preflight = stage.rig.site.hold('preflight');
  const chat = stage.oldChat();
  const request = await stage.ask({ conversation: chat.url });
  await preflight.reached;
  await stage.rig.browser.closeTab(await stage.onlyTab(chat.id));
  preflight.release();
  await stage.expectUnknown(request);
  expect(stage.presses()).toEqual(['send']);
  expect(stage.rig.site.requests).toEqual([]);
});

describe('an unknown turn whose message turns up late', () => {
  async function loseNewChat() {
    const listing = stage.rig.site.hold('listing');
    const held = stage.rig.site.nextTurn({ hold: 'response' });
    const request = await stage.ask();
    const { conversationId } = await held.received;
    await stage.rig.browser.closeTab(await stage.onlyTab('local-chatgpt'));
    held.release().finish('Written unseen.');
    await stage.expectUnknown(request);
    return { request, conversationId, listing };
  }

  test('is found by recheck', async () => {
    const { request, listing } = await loseNewChat();
    listing.release();
    expect(await stage.rig.client.recheck(request.key)).toMatchObject({ state: 'done' });
    await stage.expectAnsweredByOnePress(request);
  });

  test('is resolved by naming its conversation, and no other', async () => {
    const { request, conversationId } = await loseNewChat();
    const resolve = (conversation) => stage.rig.client.resolve(request.key, { conversation });
    await expect(resolve(stage.oldChat().url)).rejects.toMatchObject({ code: 'state_conflict' });
    expect(await resolve(conversationId)).toMatchObject({ state: 'done' });
    await stage.expectAnsweredByOnePress(request);
  });

  test('is not sent again once it is abandoned', async () => {
    const { request } = await loseNewChat();
    await stage.rig.client.resolve(request.key, { abandon: true });
    const abandoned = { state: 'failed', mutation: 'attempted', error: { code: 'abandoned' } };
    expect(await stage.rig.client.ask(request)).toMatchObject(abandoned);
    expect(stage.presses()).toEqual(['send']);
  });
});
