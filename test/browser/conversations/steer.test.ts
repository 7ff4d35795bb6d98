import { describe, expect, test } from 'vitest';
import { oneOrAll } from '../../support/combinations.js';
import { until, withoutMarker } from '../../support/rig.js';
import { isArm, isPermit } from '../recovery/relay.js';
import { FIRST_HALF, SECOND_HALF, Stage } from '../recovery/stage.js';

const stage = new Stage({ relayed: true });

const STEERING = { steering: true, steerStyle: 'echoed' };
const end = ({ key }) => stage.rig.client.wait(key, { timeoutMs: 60_000 });
const steers = () => stage.rig.site.requests.filter(({ text }) => text.endsWith('\nShorter'));
const editorText = async () =>
  stage.rig.browser.evaluate(await stage.onlyTab('/c/'), () => document.querySelector('form .ProseMirror').textContent);

async function startTurn(settings, options) {
  stage.rig.site.configure(settings);
  const { request, message, finish } = await stage.askUntilHalfway(options);
  return { request, message, finish, steer: () => stage.rig.client.steer(request.key, 'Shorter') };
}

test.for([
  ['shell-november', 'en'],
  ['shell-september', 'ja'],
])('in %s (%s) a steer joins the turn, and both keys get the answer that follows', async ([layout, language]) => {
  const { request, message, finish, steer } = await startTurn({ ...STEERING, layout, language }, { tool: 'search' });
  const steering = await steer();
  const added = await stage.rig.site.waitForMessage(({ steers }) => steers === message.id);
  expect([withoutMarker(added.text), added.hints]).toEqual(['Shorter', []]);
  finish();
  const [first, second] = [await end(request), await end(steering)];
  expect(first).toMatchObject({ state: 'done', answer: { markdown: expect.stringContaining(SECOND_HALF) } });
  expect(second).toMatchObject({ state: 'done', answer: { markdown: first.answer.markdown } });
  await expect.poll(() => stage.presses()).toEqual(['plus', 'tool', 'send', 'send']);
});

test('a page that keeps Stop is not steered, by Enter or otherwise', async () => {
  const { request, finish, steer } = await startTurn({ ...STEERING, layout: 'classic-section' });
  expect(await end(await steer())).toMatchObject({ state: 'not_sent', error: { code: 'steer_unsupported' } });
  expect(await editorText()).toBe('');
  finish();
  expect((await stage.expectAnsweredByOnePress(request)).answer.markdown).toBe(FIRST_HALF + SECOND_HALF);
});

test('a turn that ends between the permit and the click is not followed up', async () => {
  const { finish, steer } = await startTurn(STEERING);
  const [steering] = await Promise.all([steer(), stage.relay.toBrowser.stallAt(isPermit)]);
  finish();
  await stage.rig.browser.waitFor(
    await stage.onlyTab('/c/'),
    () => !!document.querySelector('[data-talvt-turn-state=complete]'),
  );
  stage.relay.release();
  expect(await end(steering)).toMatchObject({ state: 'not_sent', error: { code: 'turn_ended' } });
  expect([steers(), await editorText()]).toEqual([[], '']);
});

async function kill(victim) {
  await (victim === 'broker' ? stage.rig.killBroker() : stage.rig.browser.kill());
  stage.relay.release(() => victim === 'broker');
  if (victim === 'browser') await stage.rig.startBrowser();
}

const VICTIMS = ['broker', 'browser'];

describe.for(VICTIMS)('the %s is killed', (victim) => {
  test.for(['before the arm', 'after the click'])('%s of a steer, which goes once', async (moment) => {
    const { request, finish, steer } = await startTurn(STEERING);
    const isLate = moment === 'after the click';
    const gate = isLate ? stage.rig.site.hold('steer') : undefined;
    const [steering] = await Promise.all([steer(), isLate ? gate.reached : stage.relay.toBroker.stallAt(isArm)]);
    await kill(victim);
    gate?.release();
    await stage.rig.site.waitForMessage(({ steers }) => steers);
    finish();
    const [first, second] = [await end(request), await stage.rig.awaitTurn(steering.key, ({ answer }) => answer)];
    expect([first.state, second.answer.markdown]).toEqual(['done', first.answer.markdown]);
    expect(steers()).toHaveLength(1);
  });

  describe.for(['rename', 'archive'])('during `%s`', (act) => {
    test.for(oneOrAll(['chatMenu', act], VICTIMS.indexOf(victim) + Number(act === 'archive')))(
      'at the gate %s, and the change is still made',
      async (gateName) => {
        const { site, client } = stage.rig;
        const { id, url } = stage.oldChat();
        const gate = site.hold(gateName);
        const call = client[act](url, ...(act === 'rename' ? ['Ours'] : [])).catch(() => {});
        await gate.reached;
        await kill(victim);
        gate.release();
        await until(() => site.conversation(id).archived || site.conversation(id).title === 'Ours');
        await call;
        expect(new Set(site.edits.map((edit) => `${edit.kind} ${edit.conversationId}`))).toEqual(
          new Set([`${act} ${id}`]),
        );
      },
    );
  });
});
