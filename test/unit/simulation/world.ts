import { isPressed } from '../../../broker/daemon/turns/phases.js';
import { conversationUrlOf } from '../../../shared/place.js';
import { RestartableBroker } from './broker.js';
import { FakeBrowser } from './browser.js';
import { pause } from './clock.js';
import { Site } from './site.js';

/** Everything that one schedule runs in, and the source of its luck. */
export class World {
  site = new Site();
  violations = [];
  /** The last commit of each turn, by key. */
  committed = new Map();
  /** Faults come only while this is set. */
  isStormy = false;
  faultsDealt = 0;
  #faults;
  #steps = 0;
  #random;

  constructor(schedule, clock) {
    Object.assign(this, { schedule, clock });
    this.#random = schedule.seed;
    this.#faults = [...schedule.faults];
    this.conversations = [0, 1].map(() => this.site.createConversation(['Begin', 'continue']));
    this.broker = new RestartableBroker(this, { pacing: { minGapMs: 0 }, streamWitness: schedule.streamWitness });
    this.browsers = Array.from({ length: schedule.providers }, (_, index) => new FakeBrowser(this, `profile${index}`));
  }

  async open() {
    for (const browser of this.browsers) browser.start(false);
    if (this.schedule.hasPersonsTab) this.browsers[0].openTab(conversationUrlOf(this.conversations[0]));
    await pause(400);
    for (const { providerId: id } of this.browsers)
      await this.broker.call('providers', { label: { id, account: 'one' } });
  }

  random() {
    this.#random = (this.#random * 48_271) % (2 ** 31 - 1);
    return this.#random / (2 ** 31 - 1);
  }

  pick(...choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  delays() {
    const luck = this.isStormy ? this.random() / this.schedule.noise : Infinity;
    const late = () => this.pick(5, 100, 4000, 7000);
    if (luck < 1) return [];
    if (luck < 2) return [late()];
    return luck < 3 ? [1, late()] : [1];
  }

  fateOfPress() {
    return this.isStormy && this.random() < 0.3 ? this.pick('ignored', 'lost', 'unanswered', 'cut') : 'answered';
  }

  keyOf(attemptId) {
    return [...this.committed.values()].find(({ seq }) => seq === Number.parseInt(attemptId, 10))?.key;
  }

  pressesOf(key) {
    return this.site.presses.filter((attemptId) => this.keyOf(attemptId) === key);
  }

  notePress(attemptId) {
    this.site.presses.push(attemptId);
    this.#checkVerdict(this.keyOf(attemptId));
  }

  noteCommit(turn) {
    this.committed.set(turn.key, turn);
    this.#checkVerdict(turn.key);
  }

  #checkVerdict(key) {
    const presses = this.pressesOf(key).length;
    if (presses > 1) this.violations.push(`${key} was pressed ${presses} times`);
    if (presses > 0 && !isPressed(this.committed.get(key))) this.violations.push(`not_attempted is false for ${key}`);
  }

  step = () => {
    if (!this.isStormy || !(++this.#steps >= this.#faults[0]?.afterSteps)) return;
    this.#steps = 0;
    this.faultsDealt++;
    this.#deal(this.#faults.shift());
  };

  #deal({ kind, downMs }) {
    const { broker } = this;
    const browser = this.pick(...this.browsers);
    const tab = this.pick(...browser.tabs.values());
    if (kind === 'sleep') this.clock.sleep(downMs * 1000);
    else if (kind === 'killBroker') {
      broker.kill();
      setTimeout(() => broker.start(), downMs);
    } else if (kind === 'fillDisk') {
      broker.isDiskFull = true;
      setTimeout(() => Object.assign(broker, { isDiskFull: false }), downMs);
    } else if (!browser.isRunning) return;
    else if (kind.startsWith('killBrowser')) {
      browser.kill();
      setTimeout(() => browser.start(kind === 'killBrowserAndRestore'), downMs);
    } else if (!kind.endsWith('Tab')) browser[kind]();
    else if (tab) browser[kind](tab);
  }
}
