// Schedules that are aimed at a second press. Each plot fixes what it takes for one check to matter, and leaves the rest to luck.
import fc from 'fast-check';

const oneOf = fc.constantFrom;
/** A fault that comes `afterMs` after the first such moment of the run. */
const on = (moment, kind, details) => ({ on: moment, kind, afterMs: 0, ...details });
const TROUBLE_MS = 150_000;

/** ChatGPT stores the prompt, and its tab closes before any page has heard of that. */
const STORED_UNSEEN = { fates: ['unanswered'], cued: [on('stored', 'closeTab')] };
const storedUnseen = (...faults) => ({ ...STORED_UNSEEN, cued: [...STORED_UNSEEN.cued, ...faults] });
/** The search for an `unknown` turn opens only the five newest chats. */
const buried = (count = 6) => on('stored', 'otherDeviceStartsChats', { count, afterMs: 10 });
/** The browser is closed while another device adds to the conversation. */
const GROWN_UNSEEN = {
  providers: 1,
  fates: ['unanswered'],
  cued: [on('stored', 'killBrowser', { downMs: 6000 }), on('stored', 'otherDevice', { count: 12, afterMs: 4500 })],
};
const IN_NEW_CHAT = { place: 'new', way: 'marked' };
const NEW_CHAT_HEARD = { ...IN_NEW_CHAT, streamWitness: true };
const refused = (...faults) => ({
  streamWitness: true,
  fates: [],
  cued: [on('start', 'refuseSends', { code: 'challenge', downMs: 2000 }), ...faults],
});
const failedList = (list, how) => on('stored', 'failLists', { list, how, downMs: TROUBLE_MS });
const fromCache = (sign) => ({
  place: 0,
  ...storedUnseen(on('request', 'loadFromCache', { sign, downMs: TROUBLE_MS })),
});

export const PLOTS = {
  'a prompt is lost': { fates: oneOf(['lost'], ['ignored'], ['lost', 'lost']), text: oneOf('plain', 'app link') },
  'a new chat is lost among others': {
    ...NEW_CHAT_HEARD,
    pageLength: 8,
    olderChats: 30,
    scrollsBack: true,
    fates: ['lost'],
    cued: [on('press', 'otherDeviceStartsChats', { count: 9 })],
  },
  'a new chat is lost, and another has grown long': {
    ...NEW_CHAT_HEARD,
    history: 25,
    scrollsBack: true,
    fates: ['lost'],
    cued: [on('press', 'otherDevice')],
  },
  'a request lands after its page has died': {
    fates: ['slow'],
    cued: [on('request', 'closeTab', { afterMs: 1000 })],
    resendAfterMs: 0,
  },
  'a new chat is listed late': { ...IN_NEW_CHAT, ...STORED_UNSEEN, listedAfterMs: 19_000, resendAfterMs: 0 },
  'the page posts again by itself': { fates: ['posted again'], cued: oneOf([], [on('press', 'viewTab')]) },
  'the page posts again, and is closed at once': {
    place: 0,
    fates: ['posted again'],
    cued: [on('press', 'viewTab'), on('late request', 'closeTab')],
    resendAfterMs: 35_000,
  },
  'the page posts again in a browser that is cut off': {
    providers: 2,
    fates: ['posted again'],
    cued: [on('request', 'cutOffBrowser', { downMs: TROUBLE_MS })],
    resendAfterMs: 0,
  },
  'the conversation grows past what a load brings': { place: 0, ...GROWN_UNSEEN },
  'the conversation moves on after the proof': {
    place: 0,
    fates: ['lost'],
    cued: [on('resend', 'pauseQueue', { downMs: 60_000 }), on('proof', 'otherDevice')],
  },
  'a load is still being parsed': fromCache('parsing'),
  'a load has not yet asked for the conversation': fromCache('loading'),
  'a load fails above a cached thread': { ...fromCache('failed load'), streamWitness: true },
  'the site shows other text': {
    way: 'marked',
    text: 'mention',
    place: oneOf('new', 'new', 0),
    streamWitness: false,
    ...STORED_UNSEEN,
  },
  'the site draws the text in its own way': { way: 'marked', text: oneOf('app link', 'markdown'), ...STORED_UNSEEN },
  'a new chat is not among the newest': { ...NEW_CHAT_HEARD, ...storedUnseen(buried()) },
  'a new chat is behind old pinned chats': {
    ...NEW_CHAT_HEARD,
    pins: 'apart',
    ...STORED_UNSEEN,
    recovery: 'none',
    listedAfterMs: 0,
  },
  'a new chat has no marker': { place: 'new', way: oneOf('unmarked', 'port'), ...storedUnseen(buried()) },
  'a new chat grows past what a load brings': { ...IN_NEW_CHAT, ...GROWN_UNSEEN, scrollsBack: false },
  'a new chat cannot be loaded': {
    ...NEW_CHAT_HEARD,
    ...storedUnseen(on('stored', 'breakChat', { downMs: TROUBLE_MS })),
  },
  'a new chat is behind more chats than are read': { ...NEW_CHAT_HEARD, ...storedUnseen(buried(21)) },
  'a new chat is off the first page, beside old pinned chats': {
    ...NEW_CHAT_HEARD,
    pageLength: 8,
    pins: oneOf('apart', 'inline'),
    ...storedUnseen(buried(9)),
  },
  'a new chat is off the first page, beside old Work chats': {
    ...NEW_CHAT_HEARD,
    pageLength: 8,
    work: 'old',
    ...storedUnseen(buried(9)),
  },
  'a new chat is off the first page, and the page is the only witness': {
    ...IN_NEW_CHAT,
    streamWitness: false,
    pins: undefined,
    work: undefined,
    ...storedUnseen(buried(20)),
  },
  'a new chat is on a page of the list that does not come': {
    ...NEW_CHAT_HEARD,
    pageLength: 8,
    ...storedUnseen(buried(9), failedList('later pages', 'hang')),
  },
  'a new chat is on a page that does not come, and the page is the only witness': {
    ...IN_NEW_CHAT,
    streamWitness: false,
    pins: undefined,
    work: undefined,
    ...storedUnseen(buried(20), failedList('later pages', 'hang')),
  },
  'a new chat moves up while the list is paged': {
    ...NEW_CHAT_HEARD,
    pageLength: 8,
    work: undefined,
    ...storedUnseen(buried(9), on('paging', 'otherDevice')),
  },
  'a new chat is in a Work list that does not come': {
    ...NEW_CHAT_HEARD,
    work: 'turns',
    ...storedUnseen(failedList('work', 'hang')),
  },
  'a new chat is pinned, and the pinned ones do not come': {
    ...NEW_CHAT_HEARD,
    pins: 'apart',
    ...storedUnseen(on('stored', 'pinChat'), failedList('pins', 'hang')),
  },
  'the main list is refused, and only pinned chats show': {
    ...IN_NEW_CHAT,
    streamWitness: false,
    pins: 'apart',
    work: undefined,
    ...storedUnseen(failedList('main', 'refused')),
  },
  'the main list does not come': {
    ...IN_NEW_CHAT,
    pins: oneOf('apart', 'apart', undefined),
    work: undefined,
    ...storedUnseen(failedList('main', 'hang')),
  },
  "the server's clock is behind": { ...NEW_CHAT_HEARD, behindMs: 300_000, ...storedUnseen(buried()) },
  'another account is signed in for the proof': {
    ...NEW_CHAT_HEARD,
    providers: 1,
    ...storedUnseen(buried(), on('resend', 'switchAccount')),
  },
  'a temporary chat loses its tab': { place: 'temporary', way: 'marked', ...STORED_UNSEEN },
  'a refusal is resent unasked': { ...refused(), recovery: 'unattended', way: 'marked' },
  'a person presses Retry before the resend': {
    ...IN_NEW_CHAT,
    ...refused(on('doubt', 'pressRetry', { afterMs: 3000 }), on('stored', 'closeTab')),
    resendAfterMs: 5000,
  },
  'a person presses Retry after the resend': { ...IN_NEW_CHAT, ...refused(on('stored', 'pressRetry')) },
  'a person presses Retry while the resend waits': {
    ...IN_NEW_CHAT,
    ...refused(
      on('press', 'viewTab'),
      on('proof', 'pauseQueue', { downMs: 60_000 }),
      on('proof', 'pressRetry', { afterMs: 5000 }),
      on('stored', 'closeTab'),
    ),
  },
  'a person starts another temporary chat before a follow-up': {
    place: 'temporary',
    way: 'marked',
    followUpMs: 12_000,
    fates: [],
    cued: oneOf('Another matter', undefined).map((prompt) => [
      on('stored', 'startTemporaryChat', { afterMs: 6000, prompt }),
    ]),
  },
};

const LUCK = {
  seed: fc.integer({ min: 1, max: 2 ** 31 - 2 }),
  streamWitness: oneOf(true, true, false),
  providers: oneOf(1, 1, 2),
  hasPersonsTab: fc.boolean(),
  way: oneOf('marked', 'marked', 'unmarked', 'port'),
  place: oneOf(0, 'new'),
  text: 'plain',
  recovery: 'resend',
  resendAfterMs: oneOf(0, 5000, 35_000),
  cued: [],
  olderChats: oneOf(0, 0, 3),
  pins: oneOf(undefined, 'apart'),
  work: oneOf(undefined, 'old'),
  pageLength: 20,
  history: 0,
  scrollsBack: fc.boolean(),
  listedAfterMs: oneOf(0, 3000),
  behindMs: 0,
};

function scheduleOf(plot, drawn) {
  const { seed, streamWitness, providers, hasPersonsTab, fates, cued, ...rest } = drawn;
  const { way, place, text, recovery, resendAfterMs, followUpMs, ...site } = rest;
  const first = { way, place, text, recovery, resendAfterMs, startMs: 100, callers: 1 };
  const turns = followUpMs ? [first, { ...first, startMs: followUpMs }] : [first];
  return { plot, seed, streamWitness, providers, hasPersonsTab, noise: 0, site, turns, fates, cued, faults: [] };
}

function arbitraryOf(plot) {
  const fields = Object.entries({ ...LUCK, ...PLOTS[plot] });
  const arbitraries = fields.map(([name, value]) => [name, value instanceof fc.Arbitrary ? value : fc.constant(value)]);
  return fc.noBias(fc.record(Object.fromEntries(arbitraries))).map((drawn) => scheduleOf(plot, drawn));
}

/** The schedules that go with a run of `storms` others: a round of all plots for each 60 of those. */
export function resendSchedules(seed, storms) {
  const numRuns = Math.ceil(storms / 60);
  const byPlot = Object.keys(PLOTS).map((plot, index) =>
    fc.sample(arbitraryOf(plot), { seed: seed * 1000 + index, numRuns }),
  );
  return Array.from({ length: numRuns }, (_, round) => byPlot.map((schedules) => schedules[round])).flat();
}
