// Faults of a machine or an account that need no browser to show, on the simulation's world and clock.
import { afterEach, expect, test } from 'vitest';
import { installClock, pause } from './clock.js';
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
    await pause(6 * 60_000);
    expect(await call('wait', { key: 'held', timeoutMs: 0 })).toMatchObject({ state: 'done', resendOf: 'held' });
  }),
);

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
