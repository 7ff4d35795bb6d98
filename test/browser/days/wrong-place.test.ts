import { beforeEach, describe, expect, test } from 'vitest';
import { until } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { timing: { retryMs: 100 } } });
beforeEach(() => rig.startOver());

describe('the conversation as it is now', () => {
  test('turns that follow at once cost no load, and one after a pause does not fork', async () => {
    const { id, url } = rig.storedChat();
    const first = await rig.ask({ prompt: 'a', conversation: url });
    const { endedAt } = await rig.turn({ prompt: 'b', after: first });
    expect(rig.site.pageLoads).toHaveLength(1);
    await rig.configure({ timing: { freshMs: 200 } });
    rig.site.addExchange(id, 'From the phone', 'Noted');
    await until(() => Date.now() - Date.parse(endedAt) > 200);
    expect((await rig.turn({ prompt: 'c', conversation: first })).state).toBe('done');
    expect(rig.site.messages.map(({ forks }) => forks)).toEqual([false, false, false]);
  });

  test('read gives what another device has added, and never a deleted chat', async () => {
    const { id, url } = rig.storedChat();
    await rig.client.read(url);
    rig.site.addExchange(id, 'From the phone', 'Noted');
    expect(await rig.client.read(url)).toMatchObject({ complete: true, messages: [{}, {}, {}, { markdown: 'Noted' }] });
    rig.site.deleteConversation(id);
    await expect(rig.client.read(url)).rejects.toMatchObject({ code: 'cannot_load' });
  });

  test("a person's send of our half-made draft is the turn's one message", async () => {
    const upload = rig.site.hold('upload');
    const uploads = [{ name: 'a.pdf', mimeType: 'application/pdf', base64: btoa('bytes') }];
    const key = await rig.ask({ prompt: 'Read this', uploads, conversation: rig.storedChat().url });
    await upload.reached;
    const tab = await rig.tabOn('/c/');
    await rig.browser.typeInto(tab, ' please');
    upload.release();
    await rig.awaitWaitingFor(key, 'draft');
    await rig.browser.typeInto(tab, '', { submit: true });
    expect((await rig.end(key)).state).toBe('done');
    expect(rig.site.messages).toMatchObject([{ text: expect.stringContaining('please') }]);
  });
});

describe('no dead ends', () => {
  test('a stop says so until ChatGPT confirms it, and then has all the text that came', async () => {
    const writing = rig.site.nextTurn().write('One ');
    const key = await rig.ask({ prompt: 'Count' });
    const follower = await rig.ask({ prompt: 'Go on', after: key });
    const { conversationUrl } = await rig.awaitTurn(key, ({ partial, conversationId }) => partial && conversationId);
    const stop = rig.site.hold('stop');
    expect(await rig.client.stop(key)).toMatchObject({ state: 'generating', stopUnconfirmed: true });
    writing.write('two');
    stop.release();
    const stopped = await rig.end(key);
    expect([stopped.state, stopped.partial, stopped.stopUnconfirmed]).toEqual(['stopped', 'One two', undefined]);
    expect((await rig.end(follower)).error.fix).toContain(`tabtether ask --conversation ${conversationUrl}`);
  });

  test('a short silenceMs does not reload a page whose request is not out yet', async () => {
    await rig.startOver({}, { timing: { silenceMs: 50, confirmMs: 30_000 } });
    const check = rig.site.hold('preflight');
    const key = await rig.ask({ prompt: 'a', conversation: rig.storedChat().url });
    await check.reached;
    const { sentAt } = await rig.now(key);
    await until(() => Date.now() - Date.parse(sentAt) > 1000);
    expect(rig.site.pageLoads).toHaveLength(1);
    check.release();
    expect((await rig.end(key)).state).toBe('done');
  });

  test('answers that stall for good ask for the person, lend their tabs, and can be abandoned', async () => {
    await rig.startOver(
      { stopLostOnReload: true },
      { timing: { silenceMs: 250, confirmMs: 30_000 }, pacing: { maxGenerating: 1 }, tabs: { max: 3 } },
    );
    const keys = [];
    for (const prompt of ['a', 'b', 'c']) {
      rig.site.nextTurn({ match: `\n${prompt}` }).write('Half');
      keys.push(await rig.ask({ prompt, conversation: rig.storedChat().url }));
    }
    for (const key of keys) await rig.awaitTurn(key, ({ error }) => error?.code === 'turn_stalled');
    expect((await rig.client.status()).attention.map(({ key }) => key)).toEqual(expect.arrayContaining(keys));
    expect((await rig.turn({ prompt: 'Not stuck' })).state).toBe('done');
    for (const key of keys)
      expect(await rig.client.resolve(key, { abandon: true })).toMatchObject({ state: 'failed', partial: 'Half' });

    // The first may share a load that was still under way.
    await rig.client.recheck(keys[0]);
    const loads = rig.site.pageLoads.length;
    await rig.client.recheck(keys[0]);
    expect(rig.site.pageLoads.length).toBeGreaterThan(loads);
  });
});

describe('the right account', () => {
  test('a queued turn waits while the browser is signed in to another, also once its provider is forgotten', async () => {
    await rig.turn({ prompt: 'a' });
    await rig.client.pause();
    const key = await rig.ask({ prompt: 'b' });
    const { fingerprint } = (await rig.client.status()).providers[0];
    rig.site.configure({ account: 'other' });
    // The person signs in, in a tab of their own, while ours still shows the first account.
    const persons = await rig.browser.openTab(rig.site.url);
    await until(async () => (await rig.client.status()).providers[0].fingerprint !== fingerprint);
    await rig.browser.closeTab(persons);
    await rig.client.resume();
    const isHeld = ({ waitingFor, error }) => waitingFor === 'login' && error.code === 'account_changed';
    await rig.awaitTurn(key, isHeld);

    const { providerId } = rig.browser;
    await rig.browser.kill();
    await until(async () => !(await rig.client.status()).providers[0].connected);
    await rig.client.providers({ forget: providerId });
    await rig.startBrowser();
    await until(async () => (await rig.client.status()).providers[0].fingerprint, 'a look at the account');
    await rig.awaitTurn(key, isHeld);
    expect(rig.site.requests).toHaveLength(1);

    rig.site.configure({ account: '' });
    expect((await rig.end(key)).state).toBe('done');
    expect(rig.site.messages.map(({ account }) => account)).toEqual(['default', 'default']);
  });
});
