import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { floor, newConversation, tabtether, withBareBrowser, withRig } from './drivers.js';
import { KB, MB, megabytes, percentile, prose, row, sample, spread } from './figures.js';
import { cpuMs, heapBytes, hostPidOf, residentBytes } from './meters.js';

const CROWD = 50;
/** Each answer grows by 100 characters twice a second, about as fast as a model writes. */
const DELTA = { length: 100, gapMs: 500 };
const IDLE_MS = 30_000;
const MEMORY_TABS = 4;
/** By then a tab's witness remembers as many sends as it ever will. */
const TAB_WARM_UP = 120;

/** With the default `confirmMs`: the short one of the tests is too short for fifty pages that send at once on two cores. */
const roomFor = (tabs) => ({ pacing: { maxGenerating: tabs }, tabs: { max: tabs + 2 }, timing: { confirmMs: 20_000 } });

function warmTabs(count, openDriver) {
  return sample({ count, warmUp: 0 }, async () => {
    const drive = await openDriver();
    await drive('Warm up');
    return drive;
  });
}

/** All stream together, and then end within two seconds while the rest go on. */
async function crowdRound(site, drivers, round) {
  const labels = drivers.map((_, index) => `Round ${round} chat ${index}.`);
  const turns = labels.map((match) => site.nextTurn({ match }));
  const reads = drivers.map(async (drive, index) => [await drive(labels[index]), performance.now()]);
  await Promise.all(turns.map(({ received }) => received));
  return Promise.all(
    turns.map(async (turn, index) => {
      const answer = prose(labels[index], DELTA.length * (4 + (index % 4)));
      await pause((DELTA.gapMs * index) / drivers.length);
      for (let at = 0; at < answer.length; at += DELTA.length, await pause(DELTA.gapMs))
        turn.write(answer.slice(at, at + DELTA.length));
      const [{ endedAt }, [read, readAt]] = await Promise.all([turn.finish().ended, reads[index]]);
      assert.equal(read ?? answer, answer);
      return readAt - endedAt;
    }),
  );
}

async function crowdNotices(site, openDriver) {
  const drivers = await warmTabs(CROWD, openDriver);
  const sentBefore = site.messages.length;
  const notices = (await sample({ count: 3, warmUp: 0 }, (round) => crowdRound(site, drivers, round))).flat();
  assert.equal(site.messages.length, sentBefore + notices.length);
  return notices;
}

export const crowd = () =>
  withRig({ config: roomFor(CROWD) }, async (rig) => {
    const { site } = rig;
    const notices = await crowdNotices(site, () => tabtether(rig));
    await rig.browser.kill();
    const result = `none lost or crossed; notice ${spread(notices)}`;
    row('50 conversations generating at once', result, 'p99 250 ms', percentile(notices, 0.99) <= 250);
    const least = await withBareBrowser(rig, (browser) =>
      crowdNotices(site, () => floor(browser, newConversation(site))),
    );
    row('The same for the floor', spread(least));
  });

export const idle = () =>
  withRig({ config: roomFor(20) }, async (rig) => {
    await warmTabs(20, () => tabtether(rig));
    // Past the pruning that follows a broker's start.
    await pause(6000);
    const pids = [(await rig.client.status()).brokerPid, hostPidOf(rig.browser)];
    const spent = () => cpuMs(pids[0]) + cpuMs(pids[1]);
    const writtenAt = () =>
      ['journal.db', 'journal.db-wal'].map((name) => statSync(join(rig.home, name)).mtimeMs).join();
    const [spentBefore, writtenBefore] = [spent(), writtenAt()];
    await pause(IDLE_MS);
    const [percent, isUnwritten] = [((spent() - spentBefore) / IDLE_MS) * 100, writtenAt() === writtenBefore];
    const result = `${percent.toFixed(2)}% of a core; ${isUnwritten ? 'no' : 'some'} journal writes`;
    row('Broker and host, idle with 20 tabs', result, '0.5%; none', percent < 0.5 && isUnwritten);
  });

const converse = (drive, count) => sample({ count, warmUp: 0 }, (index) => drive(prose(`Prompt ${index}`, KB)));

/** The simulator's page keeps every exchange, so a tab grows without the extension too. */
function floorGrowth(rig) {
  return withBareBrowser(rig, async (browser) => {
    const chat = newConversation(rig.site);
    const drive = await floor(browser, chat);
    const heapAfter = (count) => converse(drive, count).then(() => heapBytes(browser, chat.id));
    const before = await heapAfter(TAB_WARM_UP);
    return ((await heapAfter(200)) - before) / 200;
  });
}

export const memory = ({ turns }) =>
  withRig({ config: roomFor(MEMORY_TABS), launch: { debuggingPort: true } }, async (rig) => {
    const { site, browser, client } = rig;
    const chats = Array.from({ length: MEMORY_TABS }, () => newConversation(site));
    const { brokerPid } = await client.status();
    const perTab = Math.ceil(turns / 2 / MEMORY_TABS);
    const [half, end] = await sample({ count: 2, warmUp: 0 }, async () => {
      await Promise.all(chats.map((chat) => converse(tabtether(rig, chat), perTab)));
      const [worker, tab] = [
        await heapBytes(browser, 'dist/extension/background'),
        await heapBytes(browser, chats[0].id),
      ];
      return { broker: residentBytes(brokerPid), worker, tab };
    });
    await browser.kill();
    const change = (part) => `${megabytes(end[part])} (${megabytes(half[part])} half-way)`;
    const isLevel = (part) => end[part] <= half[part] * 1.1;
    const after = `after ${turns.toLocaleString('en')} turns`;
    row(`Broker memory ${after}`, change('broker'), '120 MB, level', end.broker < 120 * MB && isLevel('broker'));
    row(`Worker heap ${after}`, change('worker'), 'level', isLevel('worker'));
    const [ours, pages] = [(end.tab - half.tab) / perTab, await floorGrowth(rig)];
    const result = `${(ours / KB).toFixed(1)} KB a turn (floor ${(pages / KB).toFixed(1)} KB)`;
    row("Growth of a tab's heap", result, "the page's own", ours <= pages * 1.1);
  });
