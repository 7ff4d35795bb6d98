// Ordinary acts in which not seeing a prompt could pass for proof that it is absent.
import { beforeEach, describe, expect, test } from 'vitest';
import { withoutMarker } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { timing: { confirmMs: 1500, retryMs: 100 } } });
beforeEach(() => rig.startOver());

const PROMPT = 'Deploy build 42 to the staging cluster.';
const stored = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const exchanges = (count) => Array.from({ length: count }, (_, at) => ({ prompt: `Q${at}`, answer: `A${at}` }));

function addOldChat(seed = {}) {
  const { id } = rig.site.createConversation({ exchanges: exchanges(1), ...seed });
  rig.site.conversation(id).updatedAt = new Date(Date.now() - 30 * 86_400_000);
}

/** A new chat that ChatGPT has, though its tab closed before the reply and no list showed it in time. */
async function loseStoredChat(meanwhile) {
  const listing = rig.site.hold('listing');
  const held = rig.site.nextTurn({ hold: 'response' });
  const key = await rig.ask({ prompt: PROMPT });
  await held.received;
  await rig.browser.closeTab(await rig.tabOn('local-chatgpt'));
  held.release().finish('Written unseen.');
  const { conversationId } = await held.ended;
  await rig.awaitTurn(key, ({ resendable }) => resendable);
  await meanwhile(conversationId);
  listing.release();
  return key;
}

async function loseUnstoredChat() {
  rig.site.configure({ sendFault: 'lostBeforeStore' });
  const { key, resendable } = await rig.turn({ prompt: 'a' });
  expect(resendable).toBe(true);
  rig.site.configure({ sendFault: 'none' });
  return key;
}

const refusal = (words) => ({ code: 'not_resendable', message: expect.stringContaining(words) });

describe('a resend of a new chat', () => {
  test.for([{ pinned: true }, { mode: 'work' }])('reads the main list on past an old chat that is %j', async (seed) => {
    addOldChat(seed);
    rig.site.configure({ listPageSize: 2 });
    const key = await loseStoredChat(async () => {
      for (const prompt of ['b', 'c']) await rig.turn({ prompt });
    });
    await expect(rig.client.resend(key)).rejects.toMatchObject(refusal('after all'));
    expect([(await rig.end(key)).answer.markdown, stored()]).toEqual(['Written unseen.', [PROMPT, 'b', 'c']]);
  });

  test('reads a chat that has grown back to its first message', async () => {
    const key = await loseStoredChat((id) => {
      for (const { prompt, answer } of exchanges(12)) rig.site.addExchange(id, prompt, answer);
    });
    await expect(rig.client.resend(key)).rejects.toMatchObject(refusal('after all'));
    expect([(await rig.end(key)).answer.markdown, rig.site.requests.length]).toEqual(['Written unseen.', 1]);
  });

  test('is refused if the page alone cannot show the first message of a chat', async () => {
    await rig.configure({ streamWitness: false });
    const key = await loseStoredChat((id) => {
      for (const { prompt, answer } of exchanges(12)) rig.site.addExchange(id, prompt, answer);
    });
    await expect(rig.client.resend(key)).rejects.toMatchObject(refusal('first message'));
    expect(rig.site.requests).toHaveLength(1);
  });

  test('is refused if a message has the marker and other text, and a person can then name the chat', async () => {
    // The stream would know the message by its id.
    await rig.configure({ streamWitness: false });
    let chat;
    const key = await loseStoredChat((id) => {
      chat = rig.site.conversation(id);
      const { parts } = chat.messages.find(({ content }) => content.parts?.[0]?.includes(PROMPT)).content;
      parts[0] = parts[0].replace(PROMPT, 'Deploy');
    });
    await expect(rig.client.resend(key)).rejects.toMatchObject(refusal('its marker'));
    await rig.client.resolve(key, { conversation: chat.id });
    expect([(await rig.end(key)).answer.markdown, rig.site.requests.length]).toEqual(['Written unseen.', 1]);
  });

  test('is refused while the list is throttled, though the pinned chats load', async () => {
    addOldChat({ pinned: true });
    const key = await loseUnstoredChat();
    rig.site.configure({ listFault: 'rateLimit' });
    await expect(rig.client.resend(key)).rejects.toMatchObject(refusal('Not every chat'));
    expect(rig.pressed('send')).toHaveLength(1);
  });

  test('goes for a prompt that is truly lost, among pinned, old and long chats', async () => {
    for (const seed of [{ pinned: true }, {}, {}, {}]) addOldChat(seed);
    rig.site.configure({ listPageSize: 2 });
    const key = await loseUnstoredChat();
    rig.storedChat(exchanges(12));
    await rig.turn({ prompt: 'b' });
    expect([(await rig.end((await rig.client.resend(key)).key)).state, stored()]).toEqual(['done', ['b', 'a']]);
  });

  test('goes by the page alone where the sidebar is short', async () => {
    await rig.configure({ streamWitness: false });
    rig.storedChat();
    const key = await loseUnstoredChat();
    expect([(await rig.end((await rig.client.resend(key)).key)).state, stored()]).toEqual(['done', ['a']]);
  });
});

test.for([
  [{ prompt: '[@Release Manager](plugin://releases) Deploy build 42.' }],
  [{ prompt: 'Ask [$notes](app://connector_notes)', tool: 'search' }],
  [{ prompt: '[$notes](app://connector_notes) List them.', marker: false }],
])('a prompt with an app link is done, and reads as it was written: %j', async ([request]) => {
  const turn = await rig.turn(request);
  expect([turn.state, rig.site.messages.length]).toEqual(['done', 1]);
  const { messages } = await rig.client.read(turn.conversationUrl);
  expect(withoutMarker(messages[0].markdown)).toBe(request.prompt);
});

test.for([
  ['an empty temporary chat', '/?temporary-chat=true'],
  ['a lasting chat', '/'],
])('a temporary follow-up is not sent once its tab shows %s', async ([, address]) => {
  const { key } = await rig.turn({ prompt: 'a', temporary: true });
  await rig.inTab((address) => {
    for (const next of ['/', address]) {
      history.pushState(null, '', next);
      dispatchEvent(new PopStateEvent('popstate'));
    }
    return true;
  }, address);
  await rig.inTab(() => ![...document.querySelectorAll('[data-turn-key]')].some((turn) => turn.checkVisibility()));
  expect(await rig.turn({ prompt: 'b', after: key })).toMatchObject({
    state: 'not_sent',
    error: { code: 'temporary_chat_lost' },
  });
  expect(stored()).toEqual(['a']);
});
