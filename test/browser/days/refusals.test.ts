import { beforeEach, describe, expect, test } from 'vitest';
import { until, withoutMarker } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { timing: { confirmMs: 1500, retryMs: 100 } } });
beforeEach(() => rig.startOver());

const attention = async () => (await rig.client.status()).attention.filter(({ key }) => !key);
const stored = () => rig.site.messages.map(({ text }) => withoutMarker(text)).sort();
const refusedCount = () => rig.site.requests.filter(({ outcome }) => outcome === 'refused').length;
const statesOf = async (keys) => (await Promise.all(keys.map(rig.end))).map(({ state }) => state);

describe('a refusal holds the account', () => {
  test('of follow-ups in warm tabs at most one meets an expired session, and all finish after sign-in', async () => {
    await rig.configure({ timing: { freshMs: 600_000 } });
    const first = await Promise.all(
      ['a', 'b', 'c'].map((prompt) => rig.turn({ prompt, conversation: rig.storedChat().url })),
    );
    rig.site.configure({ session: 'expired' });
    const keys = await Promise.all(
      first.map(({ key }, at) => rig.ask({ prompt: `more ${at}`, after: key, resendRefused: true })),
    );
    for (const key of keys)
      await expect.poll(async () => (await rig.client.wait(key, { timeoutMs: 0 })).waitingFor).toBe('login');
    expect(await attention()).toMatchObject([{ code: 'signed_out', providerId: rig.browser.providerId }]);
    rig.site.configure({ session: 'active' });
    expect(await statesOf(keys)).toEqual(['done', 'done', 'done']);
    // A page may hear of it first through its list of chats, and then none is pressed.
    expect(refusedCount()).toBeLessThanOrEqual(1);
    expect(stored()).toEqual(['a', 'b', 'c', 'more 0', 'more 1', 'more 2']);
    expect(await attention()).toEqual([]);
  });

  test('a challenge that only a send meets rests the account until resume, and the person is told', async () => {
    rig.site.configure({ challenge: 'send' });
    const keys = await Promise.all(['a', 'b', 'c'].map((prompt) => rig.ask({ prompt, resendRefused: true })));
    await expect
      .poll(attention)
      .toMatchObject([
        { code: 'challenge', until: expect.any(String), fix: expect.stringContaining('tabtether resume') },
      ]);
    for (const key of keys)
      await expect.poll(async () => (await rig.client.wait(key, { timeoutMs: 0 })).waitingFor).toBe('challenge');
    rig.site.configure({ challenge: 'none' });
    await rig.client.resume();
    expect(await statesOf(keys)).toEqual(['done', 'done', 'done']);
    expect([refusedCount(), stored()]).toEqual([1, ['a', 'b', 'c']]);
  });

  test('rests grow, and an unattended resend gives up after five', async () => {
    await rig.configure({ timing: { rateLimitMs: 20 } });
    rig.site.configure({ sendFault: 'rateLimit' });
    const { cursor } = await rig.client.status();
    const last = await rig.turn({
      key: 'bounded',
      prompt: 'a',
      conversation: rig.storedChat().url,
      resendRefused: true,
    });
    expect(last).toMatchObject({ key: 'bounded~6', state: 'failed', resendOf: 'bounded~5', resendable: true });
    const rests = (await rig.client.events({ cursor })).events.filter(({ type }) => type === 'limited');
    const lengths = rests.map(({ at, detail }) => Date.parse(detail.until) - Date.parse(at));
    expect(Math.max(...lengths)).toBeGreaterThan(8 * 20);
    expect([refusedCount(), stored()]).toEqual([6, []]);
  });

  test('a temporary chat goes on after a refusal in another', async () => {
    const { key } = await rig.turn({ prompt: 'a', temporary: true });
    rig.site.configure({ sendFault: 'rateLimit' });
    expect((await rig.turn({ prompt: 'b' })).state).toBe('failed');
    rig.site.configure({ sendFault: 'none' });
    await rig.client.resume();
    expect(await rig.turn({ prompt: 'c', after: key })).toMatchObject({ state: 'done', temporary: true });
  });

  test("a temporary chat's next turn waits out a sign-out that another turn met", async () => {
    const { key } = await rig.turn({ prompt: 'a', temporary: true });
    const other = await rig.turn({ prompt: 'b', conversation: rig.storedChat().url });
    await rig.configure({ timing: { freshMs: 600_000 } });
    rig.site.configure({ session: 'expired' });
    expect((await rig.turn({ prompt: 'refused', after: other.key })).state).toBe('failed');
    const next = await rig.ask({ prompt: 'c', after: key });
    const loads = rig.site.pageLoads.length;
    await until(() => rig.site.pageLoads.length > loads + 1, 'two looks at the account');
    expect(await rig.client.wait(next, { timeoutMs: 0 })).toMatchObject({ state: 'queued', waitingFor: 'login' });
    rig.site.configure({ session: 'active' });
    expect(await rig.end(next)).toMatchObject({ state: 'done', temporary: true });
    expect([refusedCount(), stored()]).toEqual([1, ['a', 'b', 'c']]);
  });

  test('the notice of a sign-out clears by itself, with nothing queued', async () => {
    const { key } = await rig.turn({ prompt: 'a', conversation: rig.storedChat().url });
    await rig.configure({ timing: { freshMs: 600_000 } });
    rig.site.configure({ session: 'expired' });
    expect(await rig.turn({ prompt: 'b', after: key })).toMatchObject({ state: 'failed', resendable: true });
    expect(await attention()).toMatchObject([{ code: 'signed_out', tabId: expect.any(Number) }]);
    rig.site.configure({ session: 'active' });
    await expect.poll(attention).toEqual([]);
  });
});

describe('resend', () => {
  test('sends a capped prompt again with its file and model, once, and its followers go on', async () => {
    rig.site.configure({ cappedModels: ['gpt-6-2'], capClearsInSeconds: 7 * 86_400 });
    const uploads = [{ name: 'a.pdf', mimeType: 'application/pdf', base64: btoa('bytes') }];
    const key = await rig.ask({ prompt: 'a', model: '6.2', uploads, conversation: rig.storedChat().url });
    const follower = await rig.ask({ prompt: 'b', after: key });
    expect(await rig.end(key)).toMatchObject({
      state: 'failed',
      resendable: true,
      error: { fix: expect.stringContaining('tabtether resend') },
    });
    expect(await attention()).toMatchObject([{ code: 'usage_cap', tabId: expect.any(Number) }]);
    expect((await rig.awaitTurn(follower, ({ error }) => error)).error.fix).toContain(`tabtether resend ${key}`);

    const [again, repeat] = await Promise.all([rig.client.resend(key), rig.client.resend(key)]);
    expect([again.resendOf, repeat.key]).toEqual([key, again.key]);
    await rig.awaitWaitingFor(again.key, 'limit');
    rig.site.configure({ cappedModels: [] });
    await rig.client.resume();
    expect(await statesOf([again.key, follower])).toEqual(['done', 'done']);
    expect(rig.site.messages).toMatchObject([
      { model: 'gpt-6-2', attachments: [{ name: 'a.pdf' }], forks: false },
      { forks: false },
    ]);
    expect((await rig.client.resend(key)).key).toBe(again.key);
    await expect(rig.client.resend(again.key)).rejects.toMatchObject({ code: 'not_resendable' });
  });

  test.for(['a conversation', 'a new chat'])('sends a prompt that was lost in %s', async (place) => {
    rig.site.configure({ sendFault: 'lostBeforeStore' });
    const lost = await rig.turn({
      prompt: 'a',
      conversation: place === 'a conversation' ? rig.storedChat().url : undefined,
    });
    expect(lost).toMatchObject({ state: 'unknown', resendable: true });
    const looked = await rig.client.recheck(lost.key).then(({ key }) => rig.client.show(key));
    expect(looked.evidence.join()).not.toMatch(/found the message/);
    rig.site.configure({ sendFault: 'none' });
    const again = await rig.client.resend(lost.key, { key: `again in ${place}` });
    expect([(await rig.end(again.key)).state, stored()]).toEqual(['done', ['a']]);
    expect(await rig.now(lost.key)).toMatchObject({ state: 'failed', mutation: 'attempted', resentAs: again.key });
  });

  test('waits until the page that pressed has been gone for confirmMs', async () => {
    const confirmMs = 5000;
    await rig.configure({ timing: { confirmMs } });
    const preflight = rig.site.hold('preflight');
    const key = await rig.ask({ prompt: 'a', conversation: rig.storedChat().url });
    await preflight.reached;
    const { sentAt } = await rig.now(key);
    await until(() => Date.now() - Date.parse(sentAt) > confirmMs);
    const closedAt = Date.now();
    await rig.browser.closeTab(await rig.tabOn('/c/'));
    preflight.release();
    await rig.awaitTurn(key, ({ resendable }) => resendable);
    const again = await rig.end((await rig.client.resend(key)).key);
    expect([again.state, stored()]).toEqual(['done', ['a']]);
    expect(Date.parse(again.sentAt) - closedAt).toBeGreaterThanOrEqual(confirmMs);
  });

  test.for(['lost', 'stored'])('reads on through the list when later chats fill its first page: %s', async (fate) => {
    rig.site.configure({ listPageSize: 2 });
    const listing = rig.site.hold('listing');
    if (fate === 'lost') rig.site.configure({ sendFault: 'lostBeforeStore' });
    const held = fate === 'stored' ? rig.site.nextTurn({ hold: 'response' }) : undefined;
    const key = await rig.ask({ prompt: 'a' });
    if (held) {
      await held.received;
      await rig.browser.closeTab(await rig.tabOn('local-chatgpt'));
      held.release().finish('Written unseen.');
    }
    await rig.awaitTurn(key, ({ resendable }) => resendable);
    rig.site.configure({ sendFault: 'none' });
    for (const prompt of ['b', 'c', 'd']) await rig.turn({ prompt });
    listing.release();
    if (held) await expect(rig.client.resend(key)).rejects.toMatchObject({ code: 'not_resendable' });
    else expect((await rig.end((await rig.client.resend(key)).key)).state).toBe('done');
    if (held) expect((await rig.end(key)).answer.markdown).toBe('Written unseen.');
    expect(stored()).toEqual(['a', 'b', 'c', 'd']);
  });

  test("takes the person's own Retry of a refused new chat as its message, and presses nothing", async () => {
    rig.site.configure({ sendFault: 'usageCap', capClearsInSeconds: 3600 });
    const key = await rig.ask({ prompt: 'a', resendRefused: true });
    await rig.awaitTurn(key, ({ resentAs }) => resentAs);
    rig.site.configure({ sendFault: 'none' });
    await rig.inTab(() => !document.querySelector('aside[role=alert] button').click());
    expect(await rig.end(key)).toMatchObject({ state: 'done', resendOf: key });
    expect([stored(), rig.pressed('send').length]).toEqual([['a'], 1]);
  });

  test('is refused once the conversation has moved on', async () => {
    const { id, url } = rig.storedChat();
    rig.site.configure({ sendFault: 'lostBeforeStore' });
    const { key } = await rig.turn({ prompt: 'a', conversation: url });
    rig.site.configure({ sendFault: 'none' });
    rig.site.addExchange(id, 'From the phone', 'Noted');
    await expect(rig.client.resend(key)).rejects.toMatchObject({
      code: 'not_resendable',
      message: expect.stringContaining('moved on'),
    });
    expect(rig.site.requests).toHaveLength(1);
  });

  test('is refused if the prompt turns up after all', async () => {
    const listing = rig.site.hold('listing');
    const held = rig.site.nextTurn({ hold: 'response' });
    const key = await rig.ask({ prompt: 'a' });
    await held.received;
    await rig.browser.closeTab(await rig.tabOn('local-chatgpt'));
    held.release().finish('Written unseen.');
    await rig.awaitTurn(key, ({ resendable }) => resendable);
    listing.release();
    await expect(rig.client.resend(key)).rejects.toMatchObject({ code: 'not_resendable' });
    expect([(await rig.end(key)).answer.markdown, rig.site.requests.length]).toEqual(['Written unseen.', 1]);
  });
});
