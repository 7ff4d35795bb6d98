import { beforeEach, describe, expect, test } from 'vitest';
import { identityOf, useSiteRig, WITNESSES } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { timing: { rateLimitMs: 1500 } } });
beforeEach(() => rig.startOver());

const withNextStep = (code) => ({ code, fix: expect.stringMatching(/\w/) });
const attention = async () => (await rig.client.status()).attention.map(({ code }) => code);

async function expectSentOnce(key) {
  expect((await rig.end(key)).state).toBe('done');
  expect(rig.site.requests).toMatchObject([{ outcome: 'accepted', account: 'default' }]);
}

describe('before the send, the turn waits and then goes on by itself', () => {
  test('a challenge page, whose tab is kept', async () => {
    rig.site.configure({ challenge: 'page' });
    const key = await rig.ask({ prompt: 'Let me in' });
    expect((await rig.awaitWaitingFor(key, 'challenge')).error).toMatchObject(withNextStep('challenge'));
    const tab = await rig.tabOn('chatgpt.com');
    await rig.client.targets.cleanup([]);
    expect(await attention()).toEqual(['challenge']);
    rig.site.configure({ challenge: 'none' });
    await rig.browser.reloadTab(tab);
    await expectSentOnce(key);
    expect(await attention()).toEqual([]);
  });

  test.for([
    ['shell-november', 'signedOut'],
    ['classic-section', 'signedOut'],
    ['shell-november', 'expired'],
  ])('%s with the session %s, where nothing is typed', async ([layout, session]) => {
    rig.site.configure({ layout, session });
    const key = await rig.ask({ prompt: 'Private words' });
    expect((await rig.awaitWaitingFor(key, 'login')).error).toMatchObject(withNextStep('signed_out'));
    const { failure } = await rig.client.targets.ensureExact(identityOf(rig.storedChat()), { createIfMissing: true });
    expect(failure).toMatchObject({ code: 'signed_out', humanAction: 'login' });
    expect([rig.site.requests, rig.pressed('send')]).toEqual([[], []]);
    rig.site.configure({ session: 'active' });
    await expectSentOnce(key);
  });

  test('a dialog, which is left for the person', async () => {
    rig.site.configure({ dialog: 'announcement' });
    const key = await rig.ask({ prompt: 'Behind a dialog' });
    expect((await rig.awaitWaitingFor(key, 'conversation')).error).toMatchObject(withNextStep('dialog_open'));
    expect(await attention()).toEqual(['dialog_open']);
    await rig.site.updateOpenPages({ dialog: 'none' });
    await expectSentOnce(key);
    expect(rig.pressed('dialog')).toEqual([]);
  });
});

describe.for(WITNESSES)('$witness', ({ streamWitness }) => {
  beforeEach(() => rig.configure({ streamWitness }));

  test('a conversation that cannot load for now is not taken for deleted', async () => {
    rig.site.configure({ loadFault: 'throttled', bounceOnLoadFailure: !streamWitness });
    const { id, url } = rig.storedChat();
    const key = await rig.ask({ prompt: 'Still there?', conversation: url });
    const waiting = await rig.awaitTurn(key, ({ error }) => error);
    expect(waiting).toMatchObject({ state: 'queued', error: { retryable: true } });
    rig.site.configure({ loadFault: 'none' });
    await expectSentOnce(key);
    expect(rig.site.messages[0].conversationId).toBe(id);
  });

  test('a too-many-requests dialog rests the whole account', async () => {
    rig.site.configure({ loadFault: 'rateLimit' });
    const first = await rig.ask({ prompt: 'One', conversation: rig.storedChat().url });
    const { error, retryAt } = await rig.awaitWaitingFor(first, 'limit');
    expect(error).toMatchObject(withNextStep('rate_limit'));
    rig.site.configure({ loadFault: 'none' });
    const turns = await Promise.all([rig.end(first), rig.turn({ prompt: 'Two' })]);
    expect(turns.map(({ state, sentAt }) => [state, sentAt >= retryAt])).toEqual(Array(2).fill(['done', true]));
  });

  test.for([
    ['tooLong', 'failed', 'message_too_long'],
    // A dialog does not say which request it is about.
    streamWitness ? ['rateLimit', 'failed', 'rate_limit'] : ['rateLimit', 'unknown', 'delivery_unknown'],
    ['failedTurn', 'failed', 'turn_failed'],
  ])('a send that meets %s is %s with %s, and the next turn goes', async ([sendFault, state, code]) => {
    rig.site.configure({ sendFault });
    const conversation = rig.storedChat().url;
    const turn = await rig.turn({ prompt: 'Doomed', conversation });
    expect(turn).toMatchObject({ state, mutation: 'attempted', error: withNextStep(code) });
    rig.site.configure({ sendFault: 'none' });
    expect((await rig.turn({ prompt: 'Next', conversation })).state).toBe('done');
    expect([rig.site.requests.length, rig.pressed('retry')]).toEqual([2, []]);
  });

  test('a usage cap holds back that model alone, until it clears', async () => {
    rig.site.configure({ cappedModels: ['gpt-6-2'], capClearsInSeconds: 3 });
    await rig.configure({ streamWitness, timing: { rateLimitMs: 3000, retryMs: 2000 } });
    const conversation = rig.storedChat().url;
    const capped = await rig.turn({ prompt: 'One', model: '6.2', conversation });
    expect(capped).toMatchObject({ state: 'failed', error: withNextStep('usage_cap') });
    const held = await rig.ask({ prompt: 'Two', model: '6.2' });
    await rig.awaitWaitingFor(held, 'limit');
    const other = await rig.turn({ prompt: 'Three', model: '6', conversation });
    rig.site.configure({ cappedModels: [] });
    expect([other.state, (await rig.end(held)).state]).toEqual(['done', 'done']);
    const { events } = await rig.client.events({ limit: 1000 });
    expect(events.filter(({ type, detail }) => type === 'limited' && detail.model === '6')).toEqual([]);
  });

  test('a session that expires during a send holds back the rest of the queue', async () => {
    const conversation = (await rig.turn({ prompt: 'One' })).conversationUrl;
    const preflight = rig.site.hold('preflight');
    const second = await rig.ask({ prompt: 'Two', conversation });
    const third = await rig.ask({ prompt: 'Three', conversation });
    await preflight.reached;
    rig.site.configure({ session: 'expired' });
    preflight.release();
    await rig.awaitWaitingFor(third, 'login');
    rig.site.configure({ session: 'active' });
    expect((await rig.end(third)).state).toBe('done');
    expect((await rig.now(second)).state).toBe(streamWitness ? 'failed' : 'unknown');
    expect(rig.site.requests.map(({ outcome }) => outcome)).toEqual(['accepted', 'refused', 'accepted']);
  });

  test('a whole answer stands though the conversation is full after it', async () => {
    rig.site.configure({ sendFault: 'fullAfterAnswer' });
    rig.site.script('The last answer');
    const last = await rig.turn({ prompt: 'One' });
    expect(last.answer.markdown).toBe('The last answer');
    rig.site.configure({ sendFault: 'conversationFull' });
    expect((await rig.turn({ prompt: 'Two', after: last.key })).error).toMatchObject(withNextStep('conversation_full'));
  });

  test('a send into a full conversation fails, and other conversations go on', async () => {
    rig.site.configure({ sendFault: 'conversationFull' });
    const turn = await rig.turn({ prompt: 'One too many', conversation: rig.storedChat().url });
    expect(turn).toMatchObject({ state: 'failed', error: withNextStep('conversation_full') });
    rig.site.configure({ sendFault: 'none' });
    expect((await rig.turn({ prompt: 'Afresh' })).state).toBe('done');
  });

  test('two answers to choose from are left to the person', async () => {
    rig.site.nextTurn().offerChoice('This one', 'That one');
    const turn = await rig.awaitWaitingFor(await rig.ask({ prompt: 'Which?' }), 'approval');
    expect(turn).toMatchObject({ state: 'generating', error: withNextStep('answer_choice') });
    expect(rig.pressed('prefer')).toEqual([]);
  });

  test('an answer that breaks off keeps what came', async () => {
    const reply = rig.site.nextTurn().write('Half');
    const key = await rig.ask({ prompt: 'Break off' });
    await rig.awaitTurn(key, ({ partial }) => partial);
    reply.fail();
    expect(await rig.end(key)).toMatchObject({ state: 'failed', partial: 'Half', error: { retryable: false } });
    expect((await rig.client.recheck(key)).state).toBe('failed');
  });
});
