import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'libsql';
import { stopBroker } from '../../broker/index.js';
import { CLI, until } from '../support/rig.js';
import { newConversation, tabtether, withRig } from './drivers.js';
import { KB, MB, median, megabytes, ms, prose, row, sample, timed, times } from './figures.js';
import { peakBytes } from './meters.js';

const LONG_JOURNAL = 100_000;
const BATCH_ROWS = 10_000;

/** The browser is killed mid-answer, the answer ends meanwhile, and the clock starts at the next launch. */
export const recovery = () =>
  withRig({}, async (rig) => {
    const runs = await sample({ count: 5, warmUp: 0 }, async (index) => {
      const turn = rig.site.nextTurn().write('Half of ');
      const { key } = await rig.client.ask({ prompt: `Prompt ${index}`, conversation: newConversation(rig.site).url });
      await rig.awaitTurn(key, ({ state }) => state === 'generating');
      await rig.browser.kill();
      turn.finish('the answer.');
      return timed(async () => {
        await rig.startBrowser();
        assert.equal((await rig.client.wait(key)).answer.markdown, 'Half of the answer.');
      });
    });
    row('Browser start to a recovered answer', ms(median(runs)), '3 s', median(runs) <= 3000);
  });

export const status = () =>
  withRig({ browser: false }, async (rig) => {
    // Reading extra certificates would slow both, and flatter the ratio.
    const env = { ...rig.env, NODE_EXTRA_CA_CERTS: undefined };
    const node = (...args) => timed(() => execFileSync(process.execPath, args, { env }));
    const runs = await sample({ count: 40 }, async () => [await node('-e', '0'), await node(CLI, 'status')]);
    const [bare, ours] = [0, 1].map((which) => median(runs.map((run) => run[which])));
    const result = `${ms(ours)} against ${ms(bare)}: ${times(ours / bare)}`;
    row('`tabtether status` against `node -e 0`', result);
  });

/** The process's time, less Node's own start and the turn as the journal timed it. */
export const command = () =>
  withRig({}, async (rig) => {
    const env = { ...rig.env, NODE_EXTRA_CA_CERTS: undefined };
    const node = (...args) =>
      timed(() => {
        const running = promisify(execFile)(process.execPath, args, { env });
        // `ask` reads piped input to its end.
        running.child.stdin.end();
        return running;
      });
    const { url } = newConversation(rig.site);
    const runs = await sample({ count: 30, warmUp: 3 }, async (index) => {
      const [bare, whole] = [await node('-e', '0'), await node(CLI, 'ask', '-k', `k${index}`, '-c', url, 'Hello')];
      const { createdAt, endedAt } = await rig.client.wait(`k${index}`);
      return whole - bare - (Date.parse(endedAt) - Date.parse(createdAt));
    });
    row('`tabtether ask`, beyond `node -e 0` and the turn', ms(median(runs)));
  });

export const batch = () =>
  withRig({ browser: false }, async (rig) => {
    const rows = Array.from({ length: BATCH_ROWS }, (_, at) => `row-${at},"${prose(`Prompt ${at}`, 200)}"`);
    writeFileSync(join(rig.scratch, 'rows.csv'), ['id,prompt', ...rows].join('\n'));
    const { brokerPid } = await rig.client.status();
    let caller;
    const spent = await timed(() => {
      caller = spawn(process.execPath, [CLI, 'batch', 'rows.csv', '--out', 'out'], {
        env: rig.env,
        cwd: rig.scratch,
        stdio: 'ignore',
      });
      return until(async () => (await rig.client.status()).turns.queued === BATCH_ROWS);
    }).finally(() => caller.kill('SIGKILL'));
    const peak = peakBytes(brokerPid);
    row(
      'A batch of 10,000 rows, queued',
      `${ms(spent)}; the broker peaks at ${megabytes(peak)}`,
      '10 s; 150 MB',
      spent <= 10_000 && peak <= 150 * MB,
    );
  });

/** The broker indexes in the background, and until then a search reads the texts themselves. */
async function searchLongJournal({ client, home }) {
  const sqlite = new Sqlite(join(home, 'journal.db'));
  await until(() => sqlite.prepare('SELECT 1 FROM unindexed LIMIT 1').all().length === 0, 'the index', 600_000);
  sqlite.close();
  const [{ key }] = (await client.list({ states: ['done'], limit: 1000 })).turns.slice(-1);
  const searches = [
    ['quick fox', 50],
    [key, 1],
    ['nowhere', 0],
    ['fox nowhere', 0],
  ];
  const costs = [];
  for (const [search, count] of searches) {
    const look = async () => assert.equal((await client.list({ search })).turns.length, count);
    costs.push(median(await sample({ count: 5 }, () => timed(look))));
  }
  row('The slowest of four searches over 100,000 turns', ms(Math.max(...costs)), '100 ms', Math.max(...costs) <= 100);
}

/** Copies the journal's first turn, with its texts and events, under new keys and ids. */
function lengthen(home) {
  const sqlite = new Sqlite(join(home, 'journal.db'));
  sqlite.exec(`
    BEGIN;
    CREATE TEMP TABLE copies AS
      WITH RECURSIVE up(n) AS (SELECT max(seq) + 1 FROM turns UNION ALL SELECT n + 1 FROM up WHERE n < ${LONG_JOURNAL})
      SELECT n, hex(randomblob(16)) AS id, 'chat-' || (n % 5000) AS chat FROM up;
    INSERT INTO turns SELECT n, id, revision, state, created_at, sent_at, chat, id, prunable_since,
      json_set(record, '$.seq', n, '$.key', id, '$.conversationId', chat, '$.userMessageId', id)
      FROM copies, turns WHERE seq = 1;
    INSERT INTO texts SELECT n, kind, value FROM copies, texts WHERE seq = 1;
    INSERT INTO events (seq, event) SELECT n, event FROM copies CROSS JOIN events WHERE seq = 1;
    COMMIT;
    PRAGMA wal_checkpoint(TRUNCATE);`);
  sqlite.close();
}

const JOURNAL_COSTS = {
  'Start-up': {
    plan: { count: 9 },
    async measure({ client, home }) {
      await stopBroker({ home });
      return timed(() => client.status());
    },
  },
  '`status`': { plan: { count: 200, warmUp: 50 }, measure: ({ client }) => timed(() => client.status()) },
  '`ask`': {
    plan: { count: 200, warmUp: 50 },
    async measure({ client, site }) {
      const request = {
        key: crypto.randomUUID(),
        prompt: prose('Prompt', KB),
        conversation: newConversation(site).url,
      };
      const spent = await timed(() => client.ask(request));
      await client.cancel(request.key);
      return spent;
    },
  },
};

/** A broker with one real turn in its journal, and no browser. */
const withOneTurn = (work) =>
  withRig({}, async (rig) => {
    rig.site.script(prose('Answer', KB));
    await tabtether(rig)(prose('Prompt', KB));
    await rig.browser.kill();
    // Or each new broker would give the browser time to come back.
    await until(async () => !(await rig.client.status()).providers[0].connected);
    await rig.client.providers({ forget: rig.browser.providerId });
    return work(rig);
  });

/** The two brokers take turns, so that a slow spell of the disk falls on both. */
async function compareJournals(short, long) {
  await stopBroker({ home: long.home });
  lengthen(long.home);
  assert((await long.client.status()).turns.done > LONG_JOURNAL * 0.99);
  await searchLongJournal(long);
  for (const [name, { plan, measure }] of Object.entries(JOURNAL_COSTS)) {
    const runs = await sample(plan, async () => [await measure(short), await measure(long)]);
    const [base, cost] = [0, 1].map((which) => median(runs.map((run) => run[which])));
    const result = `${cost.toFixed(2)} ms against ${base.toFixed(2)} ms: ${times(cost / base)}`;
    row(`${name} with 100,000 turns in the journal`, result, '1.5×', cost <= base * 1.5);
  }
}

export const journal = () => withOneTurn((short) => withOneTurn((long) => compareJournals(short, long)));
