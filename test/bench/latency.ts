import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { floor, newConversation, plainScript, tabtether, withBareBrowser, withRig } from './drivers.js';
import { KB, median, ms, percentile, prose, row, sample, spread, times } from './figures.js';
import { withOracle } from './oracle.js';

/** The answer takes a moment, so that the end of the stream is timed apart from the send's own aftermath. */
const GENERATING_MS = 30;
const PAGE_LOAD_MS = 2000;
const WARM = { count: 200, warmUp: 20, restMs: 20 };

/** The two times that a driver adds to a turn: before the server has the prompt, and after the stream has ended. */
export async function overheads(site, drive, plan, promptLength = KB) {
  const turns = await sample(plan, async (index) => {
    const [prompt, answer] = [prose(`Prompt ${index}`, promptLength), prose(`Answer ${index}`, KB)];
    const sentBefore = site.messages.length;
    const turn = site.nextTurn().write(answer.slice(0, KB / 2));
    // The odd part keeps a driver that polls from falling into step with the answer.
    void turn.received.then(() => pause(GENERATING_MS + (index % 17))).then(() => turn.finish(answer.slice(KB / 2)));
    const calledAt = performance.now();
    const read = await drive(prompt);
    const returnedAt = performance.now();
    const { receivedAt, endedAt } = await turn.ended;
    assert.equal(site.messages.length, sentBefore + 1);
    assert(read === undefined || (read.startsWith(`Answer ${index} `) && read.trim().endsWith('x.')), read);
    return { send: receivedAt - calledAt, notice: returnedAt - endedAt };
  });
  return {
    send: turns.map(({ send }) => send),
    notice: turns.map(({ notice }) => notice),
    both: median(turns.map(({ send, notice }) => send + notice)),
  };
}

function compare(name, { send, notice, both }) {
  row(name, `${ms(both)} (medians: to receipt ${ms(median(send))}, from the end ${ms(median(notice))})`);
}

export const latency = () =>
  withRig({}, async (rig) => {
    const { site } = rig;
    const ours = await overheads(site, tabtether(rig), WARM);
    await rig.browser.kill();
    const bare = (driver, plan) =>
      withBareBrowser(rig, async (browser) => overheads(site, await driver(browser, newConversation(site)), plan));
    const [least, plain] = [await bare(floor, WARM), await bare(plainScript, { ...WARM, count: 60 })];
    const within = (samples, middle, tail) => median(samples) <= middle && percentile(samples, 0.99) <= tail;
    row("Call to the server's receipt, 1 KB prompt", spread(ours.send), '30 ms, 100 ms', within(ours.send, 30, 100));
    row('End of the stream to the caller', spread(ours.notice), '20 ms, 60 ms', within(ours.notice, 20, 60));
    compare('Both: the floor', least);
    compare('Both: a plain playwright-core script', plain);
    const lead = `${ms(ours.both)}, ${times(plain.both / ours.both)} as fast as the plain script`;
    row('Both: tabtether', lead, 'no slower', ours.both <= plain.both);
    row('A turn against the page alone', times(ours.both / least.both), '1.5×', ours.both <= least.both * 1.5);
  });

async function firstTurnOfPage(browser, site) {
  const drive = await floor(browser, { url: site.url, sign: 'form .ProseMirror' });
  await pause(1000);
  return (await overheads(site, drive, { count: 1, warmUp: 0 })).both;
}

/** With a page that takes 2 s to load, and a caller that takes longer than that between its turns. */
export const newChat = () =>
  withRig({}, async (rig) => {
    const plan = { count: 9, restMs: PAGE_LOAD_MS + 1000 };
    const followUp = await overheads(rig.site, tabtether(rig), { count: 9, warmUp: 3, restMs: 1000 });
    rig.site.configure({ delays: { document: PAGE_LOAD_MS } });
    const { both } = await overheads(rig.site, tabtether(rig, {}), plan);
    const result = `${ms(both)} against ${ms(followUp.both)}: ${times(both / followUp.both)}`;
    row('A new chat against a follow-up, with a page load of 2 s', result, '1.5×', both <= followUp.both * 1.5);
    await rig.browser.kill();
    rig.site.configure({ delays: { document: 0 } });
    const [warm, cold] = await withBareBrowser(rig, async (browser) => [
      (await overheads(rig.site, await floor(browser, newConversation(rig.site)), { count: 9, warmUp: 3 })).both,
      median(await sample({ count: 9 }, () => firstTurnOfPage(browser, rig.site))),
    ]);
    row('The same for the floor, its page loaded beforehand', `${ms(cold)} against ${ms(warm)}: ${times(cold / warm)}`);
  });

export const peer = ({ peerDir }) =>
  withRig({ site: { layout: 'classic-section', mountedTurns: 100 } }, async (rig) => {
    const ours = await overheads(rig.site, tabtether(rig), { ...WARM, count: 20, warmUp: 20 });
    await rig.browser.kill();
    // oracle knows that its prompt went by the number of mounted turns, so all of them stay mounted.
    const theirs = await withOracle(rig, peerDir, (drive) => overheads(rig.site, drive, { count: 20 }));
    compare('Both, Classic layout: oracle', theirs);
    const ratio = theirs.both / ours.both;
    row('Both, Classic layout: tabtether', `${ms(ours.both)}, ${times(ratio)} as fast as oracle`, '100×', ratio >= 100);
  });
