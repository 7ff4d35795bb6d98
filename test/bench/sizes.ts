import assert from 'node:assert/strict';
import { setImmediate as nextTask } from 'node:timers/promises';
import { floor, newConversation, tabtether, withBareBrowser, withRig } from './drivers.js';
import { KB, MB, median, ms, prose, row, sample, timed, times } from './figures.js';
import { overheads } from './latency.js';

const DELTA_LENGTH = 200;
const MAX_GROWTH = 12;

export const prompt = () =>
  withRig({}, async (rig) => {
    const typing = async (drive) => median((await overheads(rig.site, drive, { count: 9 }, 100 * KB)).send);
    const ours = await typing(tabtether(rig));
    const least = await withBareBrowser(rig, async (browser) =>
      typing(await floor(browser, newConversation(rig.site))),
    );
    row('A 100 KB prompt, typed, verified and received', `${ms(ours)} (floor ${ms(least)})`, '500 ms', ours <= 500);
  });

/** From the first delta until the caller has the answer, each time in a conversation of its own. */
async function answerMs(site, openDriver, length) {
  const answer = prose('Long', length);
  const runs = await sample({ count: 7, warmUp: 0, restMs: 300 }, async () => {
    const drive = await openDriver();
    await drive('Warm up');
    const turn = site.nextTurn();
    const read = drive('Write at length');
    await turn.received;
    return timed(async () => {
      for (let at = 0; at < length; at += DELTA_LENGTH, await nextTask())
        turn.write(answer.slice(at, at + DELTA_LENGTH));
      turn.finish();
      assert(((await read) ?? answer) === answer, 'The answer is not the one that was streamed.');
    });
  });
  return median(runs);
}

const growth = (small, large) => `${ms(large)} against ${ms(small)}: ${times(large / small)}`;

export const answer = () =>
  withRig({}, async (rig) => {
    const { site } = rig;
    const both = async (open) => [await answerMs(site, open, 100 * KB), await answerMs(site, open, MB)];
    const [small, large] = await both(() => tabtether(rig));
    await rig.browser.kill();
    const least = await withBareBrowser(rig, (browser) => both(() => floor(browser, newConversation(site))));
    row('A 1 MB answer against a 100 KB one', growth(small, large), '12×', large <= small * MAX_GROWTH);
    row('The same for the floor', growth(...least));
  });

/** The page is made to load and mount every turn, which the real one never does. */
export const observe = () =>
  withRig({ site: { turnsPerLoad: 1000, mountedTurns: 1000 } }, async ({ site, client }) => {
    async function observeMs(length) {
      const exchanges = Array.from({ length }, (_, at) => ({ prompt: `Prompt ${at}`, answer: prose(`${at}`, KB) }));
      const { id, url } = site.createConversation({ exchanges });
      const identity = { namespace: 'chatgpt.conversation', conversationId: id, canonicalUrl: url };
      const { target } = await client.targets.ensureExact(identity, { createIfMissing: true });
      const look = async () =>
        assert.equal((await target.observe({ includeUserHistory: true })).userMessages.length, length);
      return median(await sample({ count: 15, warmUp: 3 }, () => timed(look)));
    }
    const [small, large] = [await observeMs(100), await observeMs(1000)];
    row('`observe` on 1,000 turns against 100', growth(small, large), '12×', large <= small * MAX_GROWTH);
  });
