import { describe, expect, test } from 'vitest';
import { RELAYED_METHODS } from '../../../shared/wire/provider.js';
import { afterArm, isArm, isPermit } from './relay.js';
import { FIRST_HALF, SECOND_HALF, Stage } from './stage.js';

const stage = new Stage({ relayed: true });

const KILL = {
  broker: () => stage.rig.killBroker(),
  host: () => stage.relay.killHost(),
  worker: () => stage.rig.browser.killWorker(),
  tab: async () => stage.rig.browser.crashTab(await stage.onlyTab()),
  browser: () => stage.rig.browser.kill(),
};

/** What the victim had still to say dies with it. A dead broker's permit arrives all the same, as the harder case. */
const ARRIVES_AFTER = {
  broker: () => true,
  host: () => false,
  worker: () => false,
  tab: ({ method }) => !RELAYED_METHODS.includes(method),
  browser: () => false,
};

/** Each asks, and returns with everything standing still at that moment. */
const REACH = {
  async 'before the arm'(options) {
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBroker.stallAt(isArm)]);
    expect((await stage.rig.client.show(request.key)).turn.mutation).toBe('not_attempted');
    expect(stage.presses()).toEqual([]);
    return { request };
  },
  async 'between arm and click'(options) {
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBrowser.stallAt(isPermit)]);
    expect((await stage.rig.client.show(request.key)).turn.mutation).toBe('attempted');
    expect(stage.presses()).toEqual([]);
    return { request };
  },
  async 'between click and report'(options) {
    const writing = stage.rig.site.nextTurn().write(FIRST_HALF);
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBroker.stallAt(afterArm())]);
    await writing.received;
    await expect.poll(() => stage.presses()).toEqual(['send']);
    const { turn, timeline } = await stage.rig.client.show(request.key);
    expect(turn.mutation).toBe('attempted');
    expect(timeline.map(({ type }) => type)).not.toContain('pressed');
    return { request, finish: () => writing.finish(SECOND_HALF) };
  },
  'mid-answer': (options) => stage.askUntilHalfway(options),
};

describe.for(Object.keys(KILL))('the %s is killed', (victim) => {
  describe.for(Object.keys(REACH))('%s', (moment) => {
    test.for(['an existing chat', 'a new chat'])('in %s', async (chat) => {
      const { request, finish } = await REACH[moment](
        chat === 'a new chat' ? {} : { conversation: stage.oldChat().url },
      );
      await KILL[victim]();
      stage.relay.release(ARRIVES_AFTER[victim]);
      if (victim === 'browser') await stage.rig.startBrowser();
      finish?.();

      // The only page that could say that it never used its permit has died.
      if (moment === 'between arm and click' && (victim === 'tab' || victim === 'browser')) {
        await stage.expectUnknown(request);
        expect(stage.presses()).toEqual([]);
        expect(stage.rig.site.requests).toEqual([]);
        return;
      }
      await stage.expectAnsweredByOnePress(request);
      if (victim !== 'tab' && victim !== 'browser') expect(stage.rig.site.pageLoads).toHaveLength(1);
    });
  });
});
