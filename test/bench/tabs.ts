// What tabtether costs a person's own tab. The same page is measured with and without the extension.
import { setTimeout as pause } from 'node:timers/promises';
import { newConversation, withBareBrowser, withRig } from './drivers.js';
import { KB, median, ms, prose, row, sample } from './figures.js';
import { inspect, pageThreadMs } from './meters.js';

const DELTA = { length: 200, gapMs: 5 };
/** For work that follows the last change of the page. */
const AFTERMATH_MS = 300;

/** Gives a way to measure the processor time of the tab's main thread. */
async function meterFor(browser, chat) {
  const tab = await browser.openTab(chat.url);
  await browser.waitFor(tab, () => document.querySelector('[data-turn-key]') !== null);
  const { send } = await inspect(browser, chat.id);
  const measure = (work) => pageThreadMs(browser, () => work().then(() => pause(AFTERMATH_MS)));
  return { tab, send, measure };
}

async function measuresIn(browser, site) {
  const { tab, send, measure } = await meterFor(browser, newConversation(site));
  const load = () =>
    measure(async () => {
      const loads = site.conversationLoads.length;
      await send('Page.reload');
      while (site.conversationLoads.length === loads) await pause(10);
    });
  const answer = async () => {
    await load();
    const [text, turn] = [prose('Long', 100 * KB), site.nextTurn()];
    await browser.typeInto(tab, 'Write at length', { submit: true });
    await turn.received;
    return measure(async () => {
      for (let at = 0; at < text.length; at += DELTA.length, await pause(DELTA.gapMs))
        turn.write(text.slice(at, at + DELTA.length));
      await turn.finish().ended;
    });
  };
  return { load, answer };
}

/** The two browsers take turns, so that a slow spell of the machine falls on both. */
async function compare(plan, measureOurs, measureBare) {
  const pairs = await sample(plan, async () => ({ ours: await measureOurs(), bare: await measureBare() }));
  return { added: median(pairs.map(({ ours, bare }) => ours - bare)), bare: median(pairs.map(({ bare }) => bare)) };
}

export const tabs = () =>
  withRig({ launch: { debuggingPort: true } }, (rig) =>
    withBareBrowser(rig, async (browser) => {
      const [ours, bare] = [await measuresIn(rig.browser, rig.site), await measuresIn(browser, rig.site)];
      const load = await compare({ count: 21, warmUp: 3 }, ours.load, bare.load);
      const answer = await compare({ count: 11, warmUp: 0 }, ours.answer, bare.answer);
      const share = (100 * answer.added) / answer.bare;
      row(
        "Main-thread time added to the load of a person's tab",
        `${ms(load.added)} on ${ms(load.bare)}`,
        '10 ms',
        load.added <= 10,
      );
      row(
        'The same during a 100 KB answer that no caller waits for',
        `${share.toFixed(1)}% on ${ms(answer.bare)}`,
        '3%',
        share <= 3,
      );
    }),
  );
