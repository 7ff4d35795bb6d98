// The homes in test/homes were written by released builds: format-1 by 0.1.0, and format-2 by 0.2.0.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { stopBroker } from '../../broker/index.js';
import { CHART, FIRST_ANSWER, NOTES, requestsIn } from '../homes/requests.js';
import { startRig, withoutMarker } from '../support/rig.js';

const STATES = {
  done: ['done', undefined],
  failed: ['failed', 'turn_failed'],
  capped: ['failed', 'usage_cap'],
  limited: ['failed', 'rate_limit'],
  cancelled: ['not_sent', 'cancelled'],
  queued: ['queued', 'rate_limit'],
  upload: ['queued', 'rate_limit'],
  'follow-up': ['queued', 'rate_limit'],
};

/** Makes the kept home the rig's, as if it had been written just now, with this browser and on this site. */
async function restore({ home, site, browser }, name) {
  const folder = join(import.meta.dirname, '../homes', name);
  const { at, providerId, first } = JSON.parse(readFileSync(join(folder, 'seen.json'), 'utf8'));
  const conversation = site.createConversation({ exchanges: [{ prompt: first.text, answer: FIRST_ANSWER }] });
  const ageMs = Date.now() - at;
  const sql = readFileSync(join(folder, 'journal.sql'), 'utf8')
    .replace(/(?<=[:,])\d{13}(?=[,})])/g, (time) => Number(time) + ageMs)
    .replaceAll(providerId, browser.providerId)
    .replaceAll(first.conversationId, conversation.id)
    .replaceAll(first.messageId, conversation.messages[0].id);

  await stopBroker({ home });
  for (const file of ['journal.db', 'journal.db-wal', 'journal.db-shm', 'home.mark']) {
    rmSync(join(home, file), { force: true });
  }
  const sqlite = new Sqlite(':memory:');
  sqlite.exec(`${sql} VACUUM INTO '${join(home, 'journal.db')}';`);
  for (const part of ['config.json', 'files']) cpSync(join(folder, part), join(home, part), { recursive: true });
  return conversation;
}

test.for(['format-1', 'format-2'])(
  'a home of %s opens whole, finishes its queue, and replays its keys',
  async (name) => {
    const rig = await startRig();
    onTestFinished(() => rig.close());
    const { client, site } = rig;
    const conversation = await restore(rig, name);
    const requests = requestsIn(join(rig.scratch, 'work'));
    const askAll = () => Promise.all(Object.values(requests).map((request) => client.ask(request)));
    const statesOf = (turns) => Object.fromEntries(turns.map(({ key, state, error }) => [key, [state, error?.code]]));

    await expect.poll(async () => statesOf((await client.list()).turns)).toEqual(STATES);
    const { attention, configError } = await client.status();
    // A refusal is listed for a day, and these homes grow older.
    const codes = attention.map(({ code }) => code).filter((code) => code !== 'refused');
    expect([codes.sort(), configError]).toEqual([['rate_limit', 'usage_cap'], undefined]);
    for (const { key, prompt } of Object.values(requests))
      expect((await client.show(key)).request.prompt).toContain(prompt);
    expect((await client.wait('done')).answer.markdown).toBe(FIRST_ANSWER);
    await expect.poll(async () => (await client.list({ search: '東京' })).turns).toMatchObject([{ key: 'done' }]);
    expect(statesOf(await askAll())).toEqual(STATES);
    expect(site.requests).toEqual([]);

    await client.resume();
    for (const key of ['queued', 'upload', 'follow-up']) {
      const { state, answer } = await client.wait(key, { timeoutMs: 60_000 });
      const received = site.messages.find(({ text }) => text.includes(requests[key].prompt));
      expect([state, answer.markdown]).toEqual(['done', received.answer]);
    }
    expect(site.messages.find(({ text }) => text.includes(NOTES.trim())).attachments).toMatchObject([
      { name: 'chart.png', bytes: CHART },
    ]);
    expect(site.messages.find(({ text }) => withoutMarker(text) === 'And Kyoto?').conversationId).toBe(conversation.id);

    const done = ['done', undefined];
    expect(statesOf(await askAll())).toEqual({ ...STATES, queued: done, upload: done, 'follow-up': done });
    expect((await client.list()).turns).toHaveLength(Object.keys(STATES).length);
    expect(site.requests).toHaveLength(3);
  },
);
