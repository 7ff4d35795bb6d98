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

async function costsIn(browser, site) {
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
  return {
    load: median(await sample({ count: 21, warmUp: 3 }, load)),
    answer: median(await sample({ count: 3, warmUp: 0 }, answer)),
  };
}

export const tabs = () =>
  withRig({ launch: { debuggingPort: true } }, async (rig) => {
    const ours = await costsIn(rig.browser, rig.site);
    await rig.browser.kill();
    const bare = await withBareBrowser(rig, (browser) => costsIn(browser, rig.site));
    const [load, share] = [ours.load - bare.load, (100 * (ours.answer - bare.answer)) / bare.answer];
    row("Main-thread time added to the load of a person's tab", `${ms(load)} on ${ms(bare.load)}`, '10 ms', load <= 10);
    row(
      'The same during a 100 KB answer that no caller waits for',
      `${share.toFixed(1)}% on ${ms(bare.answer)}`,
      '3%',
      share <= 3,
    );
  });
