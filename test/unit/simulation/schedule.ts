import fc from 'fast-check';

const FAULTS = [
  'killBroker',
  'killWorker',
  'killBrowser',
  'killBrowserAndRestore',
  'reloadExtension',
  'closeTab',
  'discardTab',
  'reloadTab',
  'sleep',
  'fillDisk',
  'refuseSends',
  'refuseSends',
  'switchAccount',
  'forgetProvider',
  'otherDevice',
  'otherDevice',
  'otherDeviceStartsChats',
  'startTemporaryChat',
];

const turn = fc.record({
  /** `marked` and `unmarked` go through `ask`, and `port` through the target port. `steer` adds to the turn before. */
  way: fc.constantFrom('marked', 'marked', 'marked', 'unmarked', 'port', 'steer', 'steer'),
  /** What its caller does about a refusal or a loss: nothing, `--resend-refused`, or `resend` and `retry` by hand. */
  recovery: fc.constantFrom('none', 'unattended', 'by hand', 'by hand'),
  /** How it is ended early, if it is. */
  verb: fc.constantFrom('cancel', 'stop'),
  /** One of two conversations that exist, or a new chat. A temporary one follows up the turn before, if that is one too. */
  place: fc.constantFrom(0, 0, 0, 0, 1, 1, 'new', 'new', 'temporary'),
  text: fc.constantFrom('plain', 'plain', 'plain', 'app link', 'markdown', 'mention'),
  /** The same words as other turns, and as the conversation's own history. */
  saysContinue: fc.boolean(),
  /** In a conversation that exists, it first stops the turn that runs there. */
  interrupts: fc.constantFrom(false, false, true),
  startMs: fc.constantFrom(0, 0, 100, 3000, 40_000),
  callers: fc.integer({ min: 1, max: 3 }),
  cancelMs: fc
    .option(fc.integer({ min: 0, max: 400 }), { nil: undefined, freq: 2 })
    .map((ms) => (ms % 4 ? undefined : ms)),
});

const fault = fc.record({
  kind: fc.constantFrom(...FAULTS),
  /** Counted in delivered messages since the last fault, so that faults fall between any two steps of the protocol. */
  afterSteps: fc.noBias(fc.integer({ min: 1, max: 60 })),
  downMs: fc.constantFrom(5, 300, 6000, 45_000),
  /** How many exchanges or chats another device adds. */
  count: fc.constantFrom(1, 1, 1, 6, 12),
  /** What the person writes in the temporary chat that they start. */
  prompt: fc.constantFrom(undefined, 'Another matter'),
});

/** The fields are explained in site.ts. */
const site = fc.record({
  olderChats: fc.constantFrom(0, 0, 25),
  pins: fc.constantFrom(undefined, 'apart', 'inline'),
  work: fc.constantFrom(undefined, 'old'),
  history: fc.constantFrom(0, 0, 12),
  scrollsBack: fc.boolean(),
  listedAfterMs: fc.constantFrom(0, 3000),
});

export const schedule = fc.record({
  seed: fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })),
  streamWitness: fc.boolean(),
  providers: fc.constantFrom(1, 2),
  hasPersonsTab: fc.boolean(),
  budget: fc.constantFrom(undefined, undefined, undefined, { turns: 1, per: '20s' }, { turns: 2, per: '40s' }),
  site,
  /** What it does while the machine sleeps. */
  monotonicClock: fc.constantFrom('stands still', 'runs on'),
  /** The share of messages that are lost, and of those that are late, and of those that come twice. */
  noise: fc.constantFrom(0, 0.01, 0.04),
  /** A fault that is there before the first turn, so that warm pages meet it. */
  opening: fc.constantFrom(undefined, undefined, 'refuseSends', 'refuseSends', 'otherDevice', 'switchAccount'),
  turns: fc.array(turn, { minLength: 1, maxLength: 4 }),
  faults: fc.array(fault, { maxLength: 5 }),
});
