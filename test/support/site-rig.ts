// One rig for the tests of a file or suite, with the short forms that tests of pages need.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import { startRig, until } from './rig.js';

export const WITNESSES = [
  { witness: 'both witnesses', streamWitness: true, source: 'stream' },
  { witness: 'the page alone', streamWitness: false, source: 'page' },
];

export const identityOf = ({ id, url }) => ({
  namespace: 'chatgpt.conversation',
  conversationId: id,
  canonicalUrl: url,
});

function shortForms(rig) {
  const { site, client } = rig;
  const tabOn = async (part) => (await rig.browser.tabs()).find(({ url }) => url.includes(part));
  return {
    tabOn,
    /** Polls `fn` in the one ChatGPT tab, once there is one, until it gives something. */
    inTab: async (fn, arg) => rig.browser.waitFor(await until(() => tabOn('chatgpt.com')), fn, arg),
    ask: async (request) => (await client.ask({ key: randomUUID(), ...request })).key,
    end: (key) => client.wait(key, { timeoutMs: 60_000 }),
    now: async (key) => (await client.show(key)).turn,
    awaitWaitingFor: (key, waitingFor) => rig.awaitTurn(key, (turn) => turn.waitingFor === waitingFor),
    storedChat: (exchanges = [{ prompt: 'Start', answer: 'Started' }]) => site.createConversation({ exchanges }),
    pressed: (kind) => site.presses.filter((press) => press.kind === kind),

    async targetOn(chat) {
      const { target, failure } = await client.targets.ensureExact(identityOf(chat), { createIfMissing: true });
      if (!target) throw new Error(`No target: ${failure.code}`);
      return target;
    },

    /** No turn under way, no ChatGPT tab, and the site and config.json as they began but for these changes. */
    async startOver(siteSettings = {}, config = {}) {
      const { turns } = await client.list({ states: ['queued', 'sending', 'generating'] });
      const end = async ({ key, waitingFor }) => {
        const { state } = waitingFor === 'approval' ? { state: 'generating' } : await client.stop(key);
        // It may have ended by itself meanwhile.
        if (state === 'generating') await client.resolve(key, { abandon: true }).catch(() => {});
      };
      await Promise.all(turns.map(end));
      await client.targets.cleanup([]);
      await rig.closeSiteTabs();
      site.reset();
      site.configure(siteSettings);
      await rig.configure(config);
      await client.resume();
    },
  };
}

/** The result is empty until the first test runs. */
export function useSiteRig(options) {
  const shared = {};
  beforeAll(async () => {
    const rig = await startRig(options);
    Object.assign(Object.setPrototypeOf(shared, rig), shortForms(rig));
  });
  afterAll(() => shared.close?.());
  return shared;
}
