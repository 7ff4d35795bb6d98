// Faults of a machine or an account that need no browser to show, on the simulation's world and clock.
import { afterEach, expect, test } from 'vitest';
import { CHATGPT_HOME } from '../../../shared/place.js';
import { installClock, pause } from './clock.js';
import { FIRST_ACCOUNT, OTHER_ACCOUNT } from './site.js';
import { World } from './world.js';

const HOUR_MS = 3_600_000;
let world;
let clock;
afterEach(() => {
  world.broker.kill();
  clock.uninstall();
});

/** Runs the story to its end in virtual time. */
async function tell(story, providers = 1) {
  clock = installClock();
  world = new World({ seed: 1, providers, streamWitness: true, faults: [], noise: 0 }, clock);
  let isOver = false;
  const told = world.open().then(() => story((method, params = {}) => world.broker.call(method, params)));
  told.catch(() => {}).finally(() => (isOver = true));
  await clock.runUntil(() => isOver, 24 * HOUR_MS);
  expect(isOver).toBe(true);
  await told;
}

test.for(['signed_out', 'rate_limit'])('a clock that is set back does not lengthen the wait after %s', (refusal) =>
  tell(async (call) => {
    await call('ask', { key: 'warm', prompt: 'a', conversation: world.conversations[0] });
    await call('wait', { key: 'warm' });
    world.site.refusal = refusal;
    await call('ask', { key: 'held', prompt: 'b', after: 'warm', resendRefused: true });
    await pause(30_000);
    clock.sleep(-HOUR_MS);
    world.site.refusal = undefined;
    await pause(16 * 60_000);
    expect(await call('wait', { key: 'held', timeoutMs: 0 })).toMatchObject({ state: 'done', resendOf: 'held' });
  }),
);

test('the rest after a rate limit starts at 15 minutes, and doubles with each relapse up to four hours', () =>
  tell(async (call) => {
    world.site.refusal = 'rate_limit';
    const rests = [];
    for (let relapse = 0; relapse < 6; relapse++) {
      await call('ask', { key: `refused${relapse}`, prompt: 'a' });
      const { endedAt } = await call('wait', { key: `refused${relapse}` });
      await call('ask', { key: `next${relapse}`, prompt: 'b' });
      const { retryAt } = await call('wait', { key: `next${relapse}`, timeoutMs: 1000 });
      await call('cancel', { key: `next${relapse}` });
      rests.push(Math.round((Date.parse(retryAt) - Date.parse(endedAt)) / 60_000));
    }
    expect(rests).toEqual([15, 30, 60, 120, 240, 240]);
  }));

test('a notice that an old tab drew after a resume does not bring the limit back once a prompt has got through', () =>
  tell(async (call) => {
    const old = world.browsers[0].openTab(CHATGPT_HOME);
    await pause(1000);
    world.site.refusal = 'rate_limit';
    await call('ask', { key: 'refused', prompt: 'a', conversation: world.conversations[0] });
    await call('wait', { key: 'refused' });
    world.site.refusal = undefined;
    await call('resume');
    old.document.showBlocker({ code: 'rate_limit', message: 'Too many requests' });
    await pause(60_000);
    await call('ask', { key: 'through', prompt: 'b', conversation: world.conversations[0] });
    expect((await call('wait', { key: 'through' })).state).toBe('done');
    await pause(60_000);
    expect((await call('status')).attention.filter(({ key }) => !key)).toEqual([]);
  }));

test('with two labelled accounts none is guessed, though one browser is closed', () =>
  tell(async (call) => {
    await call('providers', { label: { id: 'profile1', account: 'two' } });
    await call('ask', { key: 'first', prompt: 'a', account: 'one' });
    world.browsers[1].kill();
    await pause(100);
    const namesBoth = { refused: { code: 'account_ambiguous', message: expect.stringMatching(/one.*two/) } };
    expect(await call('ask', { prompt: 'b' })).toMatchObject(namesBoth);
    expect(await call('ask', { prompt: 'b', after: 'first', account: 'two' })).toMatchObject(namesBoth);
  }, 2));

test('a full disk is named by wait and status until there is room', () =>
  tell(async (call) => {
    await call('pause');
    await call('ask', { key: 'one', prompt: 'a' });
    await call('resume');
    world.broker.isDiskFull = true;
    const named = { code: 'journal_write_failed', fix: expect.stringContaining('disk space') };
    expect((await call('wait', { key: 'one', timeoutMs: 5000 })).error).toMatchObject(named);
    expect((await call('status')).attention).toMatchObject([named]);
    world.broker.isDiskFull = false;
    expect((await call('wait', { key: 'one' })).state).toBe('done');
    expect((await call('status')).attention).toEqual([]);
  }));

test('defaults fill in what a request leaves open, and a change of them lets its key join', () =>
  tell(async (call) => {
    const { config } = world.broker.settings;
    await call('pause');
    config.defaults = { model: '6', effort: 'High', project: 'g-p-1' };
    await call('ask', { key: 'one', prompt: 'a', effort: 'Pro' });
    const request = { model: '6', effort: 'Pro', project: 'https://chatgpt.com/g/g-p-1/project' };
    config.defaults = { model: '6.2' };
    expect(await call('ask', { key: 'one', prompt: 'a', effort: 'Pro' })).toMatchObject({ replayed: true });
    expect((await call('show', { key: 'one' })).request).toMatchObject(request);
  }));

test('many requests are queued together, a wrong one alone is refused, and a prefix withdraws them', () =>
  tell(async (call) => {
    await call('pause');
    const requests = [
      { key: 'b/1', prompt: 'a' },
      { key: 'b/1', prompt: 'other' },
      { key: 'b/2', prompt: 'a', after: 'b/1' },
      { key: 'c', prompt: 'c' },
    ];
    const { results } = await call('ask_many', { requests });
    expect(results.map(({ turn, error }) => turn?.state ?? error.code)).toEqual([
      'queued',
      'key_conflict',
      'queued',
      'queued',
    ]);
    const { turns } = await call('cancel_many', { prefix: 'b/' });
    expect(turns.map(({ key, error }) => [key, error.code])).toEqual([
      ['b/1', 'cancelled'],
      ['b/2', 'cancelled'],
    ]);
    expect((await call('status')).turns).toMatchObject({ queued: 1, not_sent: 2 });
  }));

test('the address of a temporary chat never starts a lasting one', () =>
  tell(async (call) => {
    const project = 'https://chatgpt.com/?temporary-chat=true';
    expect((await call('ask', { prompt: 'a', project })).refused.message).toContain('--temporary');
    expect(world.site.presses).toEqual([]);
  }));

test('a steer that meets a signed-out page waits with its browser, and is not tried without end', () =>
  tell(async (call) => {
    await call('ask', { key: 'running', prompt: 'a', conversation: world.conversations[0] });
    while (world.committed.get('running').state !== 'generating') await pause(1);
    world.site.refusal = 'signed_out';
    const [browser] = world.browsers;
    for (const tab of browser.tabs.values()) browser.reloadTab(tab);
    await call('steer', { key: 'running', newKey: 'steer', prompt: 'b' });
    const { waitingFor, retryAt } = await call('wait', { key: 'steer', timeoutMs: 10_000 });
    expect(waitingFor).toBe('login');
    expect(Date.parse(retryAt)).toBeGreaterThan(Date.now());
    expect(world.pressesOf('steer')).toEqual([]);
  }));

test('a conversation stays with the account of its last delivered turn, whoever is signed in when it is asked', () =>
  tell(async (call) => {
    const [browser] = world.browsers;
    const conversation = world.conversations[0];
    const signIn = async (account) => {
      browser.account = account;
      browser.openTab('https://chatgpt.com/');
      await pause(5000);
    };
    await call('ask', { key: 'answered', prompt: 'a', conversation });
    await call('wait', { key: 'answered' });
    world.site.refusal = 'signed_out';
    await call('ask', { key: 'refused', prompt: 'b', conversation });
    expect(await call('wait', { key: 'refused', timeoutMs: 60_000 })).toMatchObject({ state: 'failed' });
    world.site.refusal = undefined;
    await signIn(OTHER_ACCOUNT);
    await call('ask', { key: 'later', prompt: 'c', conversation });
    expect((await call('wait', { key: 'later', timeoutMs: 15_000 })).error.code).toBe('account_changed');
    await signIn(FIRST_ACCOUNT);
    expect((await call('wait', { key: 'later' })).state).toBe('done');
    expect(world.site.messages.map(({ account }) => account)).toEqual([FIRST_ACCOUNT, FIRST_ACCOUNT]);
  }));

test('cancelling a refused key together with its resend withdraws each turn once', () =>
  tell(async (call) => {
    world.site.refusal = 'rate_limit';
    await call('ask', { key: 'k', prompt: 'a', resendRefused: true });
    await pause(30_000);
    await call('ask', { key: 'other', prompt: 'b' });
    const { turns } = await call('cancel_many', { keys: ['other', 'k', 'k~2'] });
    expect(turns.map(({ key, state }) => `${key} ${state}`)).toEqual(['other not_sent', 'k~2 not_sent']);
  }));

const forks = () => world.site.messages.filter(({ hides }) => hides.length > 0);

test.for(['stands still', 'runs on'])('sleep just before a press forks nothing, if the clock %s', (monotonic) =>
  tell(async (call) => {
    const conversation = world.conversations[0];
    await call('ask', { key: 'one', prompt: 'a', conversation });
    const asked = call('ask', { key: 'two', prompt: 'b', after: 'one' });
    while (world.committed.get('two')?.state !== 'sending') await pause(1);
    world.site.addFromOtherDevice(conversation);
    // Shorter than a command's deadline, which would load the page again by itself.
    clock.sleep(8000, monotonic);
    await asked;
    expect([(await call('wait', { key: 'two' })).state, forks()]).toEqual(['done', []]);
  }),
);

test("a follow-up sees another device's message, however lately a long answer has ended", () =>
  tell(async (call) => {
    const conversation = world.conversations[0];
    const store = world.site.store.bind(world.site);
    world.site.store = (sent) => {
      const message = store(sent, 70_000);
      if (world.site.messages.length === 1) message.listeners.push(() => world.site.addFromOtherDevice(conversation));
      return message;
    };
    await call('ask', { key: 'one', prompt: 'a', conversation });
    await call('ask', { key: 'two', prompt: 'b', after: 'one' });
    expect([(await call('wait', { key: 'two' })).state, forks()]).toEqual(['done', []]);
    expect(world.site.conversations.get(conversation).at(-2).text).toBe('From the phone');
  }));
