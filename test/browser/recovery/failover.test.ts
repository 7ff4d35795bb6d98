import { beforeAll, describe, expect, test } from 'vitest';
import { isArm, isPermit } from './relay.js';
import { Stage } from './stage.js';

const stage = new Stage({ relayed: true });
let spare;
let spareSite;

beforeAll(async () => {
  spareSite = await stage.rig.site.addEndpoint();
  spare = await stage.rig.startBrowser({ profile: 'spare', site: spareSite });
});

async function label(mainAccount, spareAccount) {
  await stage.rig.client.providers({ label: { id: stage.rig.browser.providerId, account: mainAccount } });
  await stage.rig.client.providers({ label: { id: spare.providerId, account: spareAccount } });
}

/** The main browser is preferred for a conversation that it has open. */
async function chatInMain() {
  const { id, url } = stage.oldChat();
  await stage.rig.browser.openTab(url, { background: true });
  const listed = async () => (await stage.rig.client.targets.inventory()).conversations;
  await expect.poll(async () => (await listed()).map(({ conversationId }) => conversationId)).toContain(id);
  return { conversation: url, account: 'work' };
}

async function killMain() {
  await stage.rig.browser.kill();
  stage.relay.release(() => false);
}

async function armedIn({ key }) {
  const { timeline } = await stage.rig.client.show(key);
  return timeline.filter(({ type }) => type === 'armed').map(({ detail }) => detail.providerId);
}

test('with two profiles and none named, a request is refused at once with both names', async () => {
  const refusal = await stage.rig.client.ask({ key: 'whose', prompt: 'Hello' }).catch((error) => error);
  expect(refusal.code).toBe('account_ambiguous');
  for (const { providerId } of [stage.rig.browser, spare]) expect(refusal.message).toContain(providerId);
  expect(stage.rig.site.pageLoads).toEqual([]);
});

describe('two browsers with one label', () => {
  beforeAll(() => label('work', 'work'));

  test('the second sends when the first dies before its permit', async () => {
    const [request] = await Promise.all([stage.ask(await chatInMain()), stage.relay.toBroker.stallAt(isArm)]);
    await killMain();
    await stage.expectAnsweredByOnePress(request);
    expect(await armedIn(request)).toEqual([spare.providerId]);
    await stage.rig.startBrowser();
  });

  test('the second only reads when the first dies with its permit', async () => {
    const [request] = await Promise.all([stage.ask(await chatInMain()), stage.relay.toBrowser.stallAt(isPermit)]);
    await killMain();
    await stage.expectUnknown(request);
    await stage.rig.startBrowser();
    expect(await stage.rig.client.recheck(request.key)).toMatchObject({ state: 'unknown' });
    expect(stage.presses()).toEqual([]);
  });

  test('the second collects the answer when the first dies after its press', async () => {
    const { request, finish } = await stage.askUntilHalfway(await chatInMain());
    await killMain();
    finish();
    await stage.expectAnsweredByOnePress(request);
    expect(await armedIn(request)).toEqual([stage.rig.browser.providerId]);
    await stage.rig.startBrowser();
  });

  test('the second sends when the first finds that its session has expired', async () => {
    const options = await chatInMain();
    stage.rig.site.configure({ session: 'expired' });
    spareSite.overrides = { session: 'active' };
    const request = await stage.ask(options);
    await stage.expectAnsweredByOnePress(request);
    expect(await armedIn(request)).toEqual([spare.providerId]);
  });
});

test("a turn waits for its own account's browser, though another account's is idle", async () => {
  await label('work', 'private');
  const [request] = await Promise.all([stage.ask(await chatInMain()), stage.relay.toBroker.stallAt(isArm)]);
  await killMain();
  await stage.rig.awaitTurn(request.key, ({ waitingFor }) => waitingFor === 'browser');
  await stage.expectAnsweredByOnePress(await stage.ask({ account: 'private' }));
  expect((await stage.rig.client.show(request.key)).turn).toMatchObject({ state: 'queued', waitingFor: 'browser' });
  await stage.rig.startBrowser();
  await stage.expectAnswered(request);
  expect(await armedIn(request)).toEqual([stage.rig.browser.providerId]);
});
