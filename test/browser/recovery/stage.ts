// One rig for the tests of a file, and the steps and checks that they share.
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFailed } from 'vitest';
import { startRig, until } from '../../support/rig.js';
import { timelineOf } from '../../support/timeline.js';
import { startRelay } from './relay.js';

const TIMING = { confirmMs: 1500, retryMs: 100 };
export const [FIRST_HALF, SECOND_HALF] = ['The first half, ', 'and the second.'];

let turns = 0;

export class Stage {
  rig;
  relay;

  /** Each test starts with an empty log, no ChatGPT tab, no unsettled turn, and one chat for a search to rule out. */
  constructor({ relayed = false, timing = {}, browserFlags = undefined } = {}) {
    beforeAll(async () => {
      this.rig = await startRig({ config: { timing: { ...TIMING, ...timing } }, browserFlags });
      if (relayed) this.relay = await startRelay(this.rig);
    });
    beforeEach(() => void this.oldChat());
    afterEach(() => this.#clear());
    afterAll(async () => {
      this.relay?.close();
      await this.rig?.close();
    });
  }

  async #clear() {
    const { client, site } = this.rig;
    this.relay?.release();
    for (const { key } of (await client.list({ states: ['unknown'] })).turns)
      await client.resolve(key, { abandon: true });
    for (const tab of await this.tabs()) await this.rig.browser.closeTab(tab);
    await this.rig.configure();
    site.reset();
  }

  async tabs(part = '', browser = this.rig.browser) {
    return (await browser.tabs()).filter(({ url }) => url.startsWith('https://chatgpt.com/') && url.includes(part));
  }

  async onlyTab(part) {
    await expect.poll(() => this.tabs(part)).toHaveLength(1);
    return (await this.tabs(part))[0];
  }

  oldChat(seed = {}) {
    return this.rig.site.createConversation({ exchanges: [{ prompt: 'Start', answer: 'Started' }], ...seed });
  }

  /** Asks under a new key. Gives the request, so that it can be repeated. */
  async ask(options = {}) {
    const request = { key: `turn-${++turns}`, prompt: `Question ${turns}`, ...options };
    onTestFailed(async () => console.error(await timelineOf(this.rig.client, request.key)));
    await this.rig.client.ask(request);
    return request;
  }

  /** Asks, and returns when the broker has the first half of the answer. */
  async askUntilHalfway(options) {
    const writing = this.rig.site.nextTurn().write(FIRST_HALF);
    const request = await this.ask(options);
    await this.rig.awaitTurn(request.key, ({ partial, conversationId }) => partial && conversationId);
    return { request, message: await writing.received, finish: () => writing.finish(SECOND_HALF) };
  }

  requestsFor({ prompt }) {
    return this.rig.site.requests.filter(({ text }) => text.endsWith(`\n${prompt}`));
  }

  presses() {
    return this.rig.site.presses.map(({ kind }) => kind);
  }

  /** The site got the prompt once, and the turn ends with that message's whole answer, also for a repeated call. */
  async expectAnswered(request) {
    const { client, site } = this.rig;
    await this.rig.awaitTurn(request.key, ({ state }) => ['done', 'not_sent', 'failed', 'stopped'].includes(state));
    const turn = await client.ask(request);
    expect(turn).toMatchObject({ state: 'done', mutation: 'attempted', replayed: true });
    const requests = this.requestsFor(request);
    expect(requests).toHaveLength(1);
    const message = site.messages.find(({ id }) => id === requests[0].id);
    expect(message.state).toBe('finished');
    expect(turn).toMatchObject({
      conversationId: message.conversationId,
      userMessageId: message.id,
      answer: { markdown: message.answer, messageId: message.answerId },
    });
    expect(turn.answer.lossy).toBeUndefined();
    if (request.conversation) expect(request.conversation).toContain(message.conversationId);
    return turn;
  }

  /** As `expectAnswered`, and that press was the only gesture on any page. */
  async expectAnsweredByOnePress(request) {
    const turn = await this.expectAnswered(request);
    await until(() => this.presses().length > 0, 'the press to be logged');
    expect(this.presses()).toEqual(['send']);
    return turn;
  }

  /** A search has found nothing, and neither a repeated call nor `retry` opens the turn again. */
  async expectUnknown(request) {
    const { client } = this.rig;
    const hasSearched = ({ detail }) => detail.searched === true;
    await until(async () => (await client.show(request.key)).timeline.some(hasSearched), 'a search');
    expect(await client.ask(request)).toMatchObject({ state: 'unknown', mutation: 'attempted', replayed: true });
    await expect(client.retry(request.key)).rejects.toMatchObject({ code: 'state_conflict' });
  }
}
