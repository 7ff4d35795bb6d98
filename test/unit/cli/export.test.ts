import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HomeJournal } from '../../../broker/daemon/journal/home/home-journal.js';
import { Signals } from '../../../broker/daemon/signals.js';
import { journalOnce, PLAIN_REQUEST } from '../../../broker/daemon/turns/keys.js';
import { finish } from '../../../broker/daemon/turns/transitions.js';
import { locateHome } from '../../../broker/home.js';
import { stopBroker } from '../../../broker/index.js';
import { runCli } from './process.js';
import { scratchFolder } from './scratch.js';

const TURNS = 2500;
const ANSWER = 'All work and no play makes a long answer.\n'.repeat(680);

function fillJournal(home) {
  const base = { signals: new Signals(), log: { note() {}, fault: (_, error) => expect.unreachable(error) } };
  const opened = new HomeJournal(locateHome(home), base, expect.unreachable);
  const { journal } = opened;
  journal.db.transaction(() => {
    for (let at = 0; at < TURNS; at++) {
      const { turn } = journalOnce(journal, { key: `k${at}`, digest: 'd', attempt: 1, request: PLAIN_REQUEST }, 'Go');
      const delivered = journal.turns.write(turn, { state: 'generating', confirmedAt: Date.now() });
      finish(journal, delivered, { markdown: ANSWER, source: 'stream' });
    }
  });
  opened.close();
  base.signals.close();
}

test("an export may be larger than the command's heap", async () => {
  const home = scratchFolder();
  onTestFinished(() => stopBroker({ home }).then(() => {}));
  fillJournal(home);
  await runCli(home, ['status']);
  const exported = await runCli(home, ['export', '-o', 'all.md'], { nodeFlags: ['--max-old-space-size=48'] });
  expect(exported).toMatchObject({ code: 0 });
  expect(statSync(join(home, 'all.md')).size).toBeGreaterThan(TURNS * ANSWER.length);
});
