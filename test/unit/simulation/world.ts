import { isPressed } from '../../../broker/daemon/turns/phases.js';
import { conversationUrlOf } from '../../../shared/place.js';
import { RestartableBroker } from './broker.js';
import { FakeBrowser } from './browser.js';
import { pause } from './clock.js';
import { FIRST_ACCOUNT, OTHER_ACCOUNT, Site } from './site.js';

/** Everything that one schedule runs in, and the source of its luck. */
export class World {
  site = new Site();
  violations = [];
  /** The last commit of each turn, by key. */
  committed = new Map();
  /** By key: the account that the broker knew when it accepted the turn. */
  acceptedFor = new Map();
  #refusal;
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
    await this.label();
  }

  async label() {
    for (const { providerId: id } of this.browsers)
      await this.broker.call('providers', { label: { id, account: 'one' } });
  }

  /** Faults stop, and the person is back in their usual account. */
  calm() {
    this.isStormy = false;
    for (const browser of this.browsers) browser.account = FIRST_ACCOUNT;
  }

  random() {
    this.#random = (this.#random * 48_271) % (2 ** 31 - 1);
    return this.#random / (2 ** 31 - 1);
  }

  pick = (...choices) => choices[Math.floor(this.random() * choices.length)];

  delays() {
    const luck = this.isStormy ? this.random() / this.schedule.noise : Infinity;
    const late = () => this.pick(5, 100, 4000, 7000);
    if (luck < 1) return [];
    if (luck < 2) return [late()];
    return luck < 3 ? [1, late()] : [1];
  }

  fateOfPress() {
    return this.isStormy && this.random() < 0.3
      ? this.pick('ignored', 'lost', 'unanswered', 'cut', 'slow')
      : 'answered';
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

  /** The key of the first send of this prompt. */
  rootOf(key) {
    const earlier = this.committed.get(key)?.request.resend?.of;
    return earlier === undefined ? key : this.rootOf(earlier);
  }

  /** Once a refusal is journaled, no permit goes to a page from before it, nor to any while the account rests. */
  #checkHold(turn, before) {
    const account = turn.owner?.account;
    if (turn.refused && !before?.refused) this.#refusal = { at: Date.now(), code: turn.error.code, account };
    const { at, code, account: held } = this.#refusal ?? {};
    if (turn.confirmedAt && !before?.confirmedAt && turn.sentAt > at) this.#refusal = undefined;
    if (!at || held !== account || !turn.permit || before?.permit) return;
    const isResting = code !== 'signed_out' && Date.now() - at < this.broker.settings.config.timing.rateLimitMs;
    if (isResting || turn.permit.loadedAt < at) this.violations.push(`${turn.key} got a permit after ${code}`);
  }

  noteCommit(turn) {
    this.#checkHold(turn, this.committed.get(turn.key));
    if (turn.fingerprint && !this.acceptedFor.has(turn.key)) this.acceptedFor.set(turn.key, turn.fingerprint);
    this.committed.set(turn.key, turn);
    this.#checkVerdict(turn.key);
  }

  #checkVerdict(key) {
    const presses = this.pressesOf(key).length;
    if (presses > 1) this.violations.push(`${key} was pressed ${presses} times`);
    if (presses > 0 && !isPressed(this.committed.get(key))) this.violations.push(`not_attempted is false for ${key}`);
  }

  storm() {
    this.isStormy = true;
    const kind = this.schedule.opening;
    if (kind) setTimeout(() => this.#deal({ kind, downMs: this.pick(6000, 45_000) }), this.pick(1, 60, 2500));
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
    else if (kind === 'otherDevice') this.site.addFromOtherDevice(this.pick(...this.conversations));
    else if (kind === 'switchAccount') browser.account = OTHER_ACCOUNT;
    else if (kind === 'refuseSends') {
      this.site.refusal = this.pick('signed_out', 'rate_limit', 'challenge');
      setTimeout(() => Object.assign(this.site, { refusal: undefined }), downMs);
    } else if (kind === 'killBroker') {
      broker.kill();
      setTimeout(() => broker.start(), downMs);
    } else if (kind === 'fillDisk') {
      broker.isDiskFull = true;
      setTimeout(() => Object.assign(broker, { isDiskFull: false }), downMs);
    } else if (!browser.isRunning) return;
    else if (kind === 'forgetProvider') void this.#forget(browser, downMs);
    else if (kind.startsWith('killBrowser')) {
      browser.kill();
      setTimeout(() => browser.start(kind === 'killBrowserAndRestore'), downMs);
    } else if (!kind.endsWith('Tab')) browser[kind]();
    else if (tab) browser[kind](tab);
  }

  /** The profile comes back without its label, and perhaps in another account. */
  async #forget(browser, downMs) {
    browser.kill();
    await pause(downMs);
    await this.broker.call('providers', { forget: browser.providerId });
    if (this.isStormy) browser.account = this.pick(FIRST_ACCOUNT, OTHER_ACCOUNT);
    browser.start(false);
    await pause(downMs + 8000);
    await this.label();
  }
}
