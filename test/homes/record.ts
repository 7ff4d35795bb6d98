// `npx tsx test/homes/record.ts PACKAGE NAME` has a built release fill a home on the simulator, and keeps it in NAME/.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'libsql';
import { launchChromium, startSimulator } from '../../simulator/index.js';
import { until } from '../support/rig.js';
import { FIRST_ANSWER, requestsIn } from './requests.js';

const CONFIG = { pacing: { minGapMs: 0 }, timing: { retryMs: 200, rateLimitMs: 3_600_000 }, keepTextDays: 30 };

/** Rows go in before the triggers, which would count them again. A search table makes its own inner tables. */
function dump(path) {
  const sqlite = new Sqlite(path);
  const all = (sql) => sqlite.prepare(sql).all([]);
  const objects = all('SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid');
  const searches = objects.filter(({ sql }) => sql.startsWith('CREATE VIRTUAL'));
  const lines = ['application_id', 'user_version'].map((name) => `PRAGMA ${name} = ${all(`PRAGMA ${name}`)[0][name]}`);
  for (const table of objects.filter(({ type }) => type === 'table')) {
    const isInner = searches.some(({ name }) => table.name.startsWith(`${name}_`));
    lines.push(isInner ? `DELETE FROM ${table.name}` : table.sql);
    if (searches.includes(table)) continue;
    const values = all(`PRAGMA table_info(${table.name})`).map(({ name }) => `quote("${name}")`);
    const rows = all(`SELECT ${values.join(" || ',' || ")} AS row FROM ${table.name}`);
    lines.push(...rows.map(({ row }) => `INSERT INTO ${table.name} VALUES(${row})`));
  }
  lines.push(...objects.filter(({ type }) => type !== 'table').map(({ sql }) => sql));
  return lines.map((line) => `${line};\n`).join('');
}

async function fill(client, site, requests) {
  const faults = { failed: 'failedTurn', capped: 'usageCap', limited: 'rateLimit' };
  site.script(FIRST_ANSWER);
  for (const key of ['done', 'failed', 'capped', 'limited']) {
    site.configure({ sendFault: faults[key] ?? 'none' });
    await client.ask(requests[key]);
    await client.wait(key, { timeoutMs: 60_000 });
  }
  for (const key of ['cancelled', 'queued', 'upload', 'follow-up']) await client.ask(requests[key]);
  await client.cancel('cancelled');
}

const [release, name] = process.argv.slice(2);
const { connect, stopBroker } = await import(pathToFileURL(resolve(release, 'dist/node/index.js')).href);
const scratch = mkdtempSync('/tmp/tt-');
const [home, homeDir, profileDir] = ['home', 'user', 'profile'].map((folder) => join(scratch, folder));
for (const folder of [home, homeDir]) mkdirSync(folder);
writeFileSync(join(home, 'config.json'), `${JSON.stringify(CONFIG, null, 2)}\n`);
const setup = [resolve(release, 'dist/node/cli.js'), 'setup', '--user-data-dir', profileDir, '--json'];
const { extensionDir } = JSON.parse(
  execFileSync(process.execPath, setup, { env: { ...process.env, HOME: homeDir, TABTETHER_HOME: home } }),
);
const site = await startSimulator();
const browser = await launchChromium({ site, extensionDir, profileDir, homeDir, env: { TMPDIR: scratch } });
const client = await connect({ home });
try {
  const provider = await until(async () => (await client.status()).providers.find(({ connected }) => connected));
  const requests = requestsIn(join(scratch, 'work'));
  await fill(client, site, requests);
  await browser.kill();
  await stopBroker({ home });

  const folder = join(import.meta.dirname, name);
  rmSync(folder, { recursive: true, force: true });
  for (const part of ['config.json', 'files']) cpSync(join(home, part), join(folder, part), { recursive: true });
  writeFileSync(join(folder, 'journal.sql'), dump(join(home, 'journal.db')));
  const [{ id: messageId, conversationId, text }] = site.messages;
  const seen = {
    at: Date.now(),
    providerId: provider.id,
    first: { conversationId, messageId, text },
  };
  writeFileSync(join(folder, 'seen.json'), `${JSON.stringify(seen, null, 2)}\n`);
} finally {
  await Promise.all([client.close(), browser.kill(), site.close()]);
  await stopBroker({ home });
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
