import { isPressed } from '../../../broker/daemon/turns/phases.js';
import { conversationUrlOf } from '../../../shared/place.js';
import { RestartableBroker } from './broker.js';
import { FakeBrowser } from './browser.js';
import { pause } from './clock.js';
import { deal } from './faults.js';
import { FakeSidebar } from './sidebar.js';
import { FIRST_ACCOUNT, Site } from './site.js';

/** Everything that one schedule runs in, and the source of its luck. */
export class World {
  violations = [];
  /** The last commit of each turn, by key. */
  committed = new Map();
  /** By key: the account that the broker knew when it accepted the turn. */
  acceptedFor = new Map();
  /** By attempt: the page that pressed, what it took for the conversation's end, and what became of the request. */
  pressLog = new Map();
  /** Each time that the broker held an earlier press for proven lost or refused, with what the site had by then. */
  proofs = [];
  #refusal;
  #resumedAt;
  /** Faults come only while this is set. */
  isStormy = false;
  faultsDealt = 0;
  #faults;
  #cued;
  #fates;
  #steps = 0;
  #random;

  constructor(schedule, clock) {
    Object.assign(this, { schedule, clock });
    this.#random = schedule.seed;
    this.#faults = [...schedule.faults];
    this.#cued = [...(schedule.cued ?? [])];
    this.#fates = [...(schedule.fates ?? [])];
    this.site = new Site(schedule.site);
    this.conversations = [0, 1].map(() => this.site.createStandingConversation());
    FakeSidebar.install(clock);
    this.broker = new RestartableBroker(this, {
      pacing: { minGapMs: 0 },
      budgets: schedule.budget ? [schedule.budget] : [],
      streamWitness: schedule.streamWitness,
    });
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

  /** From now on every press gets through. */
  dropFates() {
    this.#fates = [];
  }

  /** As a person does, which also ends a rest. */
  resume() {
    this.#resumedAt = Date.now();
    return this.broker.call('resume', {});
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

  /** A schedule with `fates` says what becomes of its first presses, and lets the later ones through. */
  fateOfPress() {
    if (this.schedule.fates) return this.#fates.shift() ?? 'answered';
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

  notePress(press) {
    const { attemptId } = press;
    this.site.presses.push(attemptId);
    this.pressLog.set(attemptId, press);
    this.cue('press');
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
    const isResting =
      code !== 'signed_out' &&
      !(this.#resumedAt >= at) &&
      Date.now() - at < this.broker.settings.config.timing.rateLimitMs;
    if (isResting || turn.permit.loadedAt < at) this.violations.push(`${turn.key} got a permit after ${code}`);
  }

  noteCommit(turn) {
    const before = this.committed.get(turn.key);
    this.#checkHold(turn, before);
    if (turn.resendProvenAt !== before?.resendProvenAt) {
      this.proofs.push({ key: turn.request.resend.of, stored: [...this.site.messages] });
      this.cue('proof');
    }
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
    this.cue('start');
    const kind = this.schedule.opening;
    if (kind) setTimeout(() => this.#dealAnywhere({ kind, downMs: this.pick(6000, 45_000) }), this.pick(1, 60, 2500));
  }

  step = () => {
    if (!this.isStormy || !(++this.#steps >= this.#faults[0]?.afterSteps)) return;
    this.#steps = 0;
    this.faultsDealt++;
    this.#dealAnywhere(this.#faults.shift());
  };

  #dealAnywhere(fault) {
    const browser = this.pick(...this.browsers);
    deal(this, fault, { browser, tab: this.pick(...browser.tabs.values()) });
  }

  /** Deals the faults that wait for this moment. They strike where the first press was made, and where it went. */
  cue(moment) {
    for (const fault of this.#cued.filter(({ on }) => on === moment)) {
      this.#cued.splice(this.#cued.indexOf(fault), 1);
      setTimeout(() => {
        const [{ document, tab } = {}] = this.pressLog.values();
        const conversationId = this.site.messages[0]?.conversationId ?? document?.conversationId;
        this.faultsDealt++;
        deal(this, fault, { browser: document?.profile ?? this.browsers[0], tab, conversationId });
      }, fault.afterMs);
    }
  }
}
