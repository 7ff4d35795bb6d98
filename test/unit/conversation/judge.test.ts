import { expect, test } from 'vitest';
import { TEMPORARY_CHAT_URL } from '../../../shared/place.js';
import { CHAT, createScene, heard, shown } from './scene.js';

const waiting = (pendingWork) => heard('u', 'waiting', { pendingWork });
const finished = (more) => shown('u', 'done', { markdown: 'Soon.', ...more });
const working = (pendingWork) => ({ status: 'generating', isLive: true, pendingWork });

test.for([
  ['a refusal', [heard('u', 'refused')], [], { status: 'failed', isRefused: true, delivered: false }],
  ['a failure within the stream', [heard('u', 'failed')], [], { status: 'failed', isRefused: undefined }],
  [
    "the page's word of a refusal",
    undefined,
    [shown('u', 'failed', { trouble: 'usage_cap' })],
    { status: 'failed', isRefused: undefined },
  ],
  ['a stop without an echo', [heard('u', 'stopped', { isStopUnconfirmed: true })], [], { isStopUnconfirmed: true }],
  ['research that the page draws as finished', [waiting('research')], [finished()], working('research')],
  ['an image likewise', [waiting('image')], [finished()], working('image')],
  ['a card that the page has not drawn', [waiting('approval')], [finished()], working('approval')],
  [
    'a card that the stream took for an end',
    [heard('u', 'done')],
    [finished({ work: 'approval' })],
    working('approval'),
  ],
  ['a choice after a broken stream', [heard('u', 'broken')], [finished({ work: 'choice' })], working('choice')],
  ['a research frame alone', undefined, [finished({ work: 'research' })], working('research')],
])('%s', ([, loaded, onPage, verdict]) => {
  expect(createScene({ loaded, shown: onPage }).verdictOn('u')).toMatchObject(verdict);
});

test('a frame makes an answer lossy unless the stream has its report', () => {
  const lossWith = (answer) =>
    createScene({ loaded: [heard('u', 'done', { answer })], shown: [finished({ work: 'research' })] }).verdictOn('u')
      .answer.lossy;
  expect([lossWith({ tool: 'research' }), lossWith({})]).toEqual([undefined, expect.stringMatching(/frame/)]);
});

test('a research frame alone ends the turn once no load has brought its report', () => {
  const scene = createScene({ shown: [shown('u', 'unclear', { markdown: 'Soon.', work: 'research' })] });
  expect([scene.verdictOn('u').status, scene.verdictOn('u', true).status]).toEqual(['generating', 'done']);
});

test('a question blocks sending until the page has shown it and taken it away', () => {
  const scene = createScene({ loaded: [waiting('choice')], shown: [finished()] });
  expect(scene.witnesses.blocker().code).toBe('answer_choice');
  scene.change({ shown: [finished({ work: 'choice' })] });
  expect(scene.witnesses.isGenerating()).toBe(true);
  scene.change({ shown: [finished()] });
  expect([scene.witnesses.blocker(), scene.verdictOn('u').status]).toEqual([undefined, 'stalled']);
});

test('the words before an approval are not the answer after it', () => {
  const scene = createScene({ shown: [finished({ work: 'approval' })] });
  const statusWith = (markdown) => {
    scene.verdictOn('u');
    scene.change({ shown: [finished({ markdown })] });
    return scene.verdictOn('u').status;
  };
  expect([statusWith('Soon.'), statusWith('Filed.')]).toEqual(['stalled', 'done']);
});

const lossy = expect.any(String);

test.for([
  ['is answered', shown('s', 'done', { markdown: 'After' }), ['After', undefined, true]],
  ['is turned down', shown('s', 'failed', { trouble: 'turn_failed' }), ['Before', undefined, undefined]],
  ['gets no answer of its own', shown('s', 'unclear'), ['Before', lossy, true]],
])('by the page alone, a message that comes during a turn and %s', ([, end, expected]) => {
  const scene = createScene({ shown: [shown('u', 'running', { markdown: 'Before' })] });
  scene.verdictOn('u');
  const first = shown('u', 'done', { markdown: 'Before' });
  scene.change({ shown: [first, shown('s', 'running')] });
  expect(scene.verdictOn('u')).toMatchObject({ status: 'generating', isSteered: true });
  scene.change({ shown: [first, end] });
  const { answer, isSteered } = scene.verdictOn('u');
  expect([answer.markdown, answer.lossy, isSteered]).toEqual(expected);
});

test.for([
  ['running', 'running', { status: 'generating', isSteered: true }],
  ['paused', 'running', { status: 'generating', isSteered: true }],
  ['running', 'done', { answer: { markdown: 'Before', lossy }, isSteered: undefined }],
  ['done', 'running', { answer: expect.not.objectContaining({ lossy }), isSteered: undefined }],
])('a turn that was last seen %s, followed by a message that is first seen %s', ([last, next, expected]) => {
  const first = (status) => shown('u', status, { markdown: 'Before' });
  const scene = createScene({ shown: [first('running')] });
  scene.verdictOn('u');
  scene.change({ shown: [first(last)] });
  scene.verdictOn('u');
  scene.change({ shown: [first('done'), shown('s', next, next === 'done' ? { markdown: 'After' } : {})] });
  expect([scene.verdictOn('u'), scene.verdictOn('u')]).toMatchObject([expected, expected]);
});

test("a later turn's answer is taken only for a turn left unfinished, at last, and as lossy", () => {
  const later = shown('s', 'done', { markdown: 'After' });
  const after = (status) => createScene({ shown: [shown('u', status, { markdown: 'Before' }), later] });
  expect(after('done').verdictOn('u', true).answer).toEqual({ markdown: 'Before', source: 'page' });
  expect(after('unclear').verdictOn('u').status).toBe('stalled');
  expect(after('unclear').verdictOn('u', true).answer).toMatchObject({ markdown: 'After', lossy });
});

const newChat = (projectUrl) => ({ namespace: 'chatgpt.bootstrap', bootstrapKey: 'k', projectUrl });
const TARGETS = [
  newChat(TEMPORARY_CHAT_URL),
  newChat('https://chatgpt.com/'),
  { namespace: 'chatgpt.conversation', conversationId: 't1' },
];

test('a temporary chat is its own sends, and the target of nothing else', () => {
  const scene = createScene({ url: CHAT, sent: [heard('old', 'done')] });
  const { witnesses } = scene;
  const look = () => [
    witnesses.conversationId(),
    witnesses.exchanges().map(({ id }) => id),
    TARGETS.map((one) => witnesses.sendsTo(one)),
  ];
  scene.change({ url: 'https://chatgpt.com/' });
  expect(look()).toEqual([undefined, [], [false, true, false]]);
  scene.change({ url: TEMPORARY_CHAT_URL });
  expect(look()).toEqual([undefined, [], [true, false, false]]);
  scene.change({ sent: [heard('old', 'done'), heard('u', 'done', { conversationId: 't1' })], shown: [finished()] });
  expect(look()).toEqual(['t1', ['u'], [true, false, false]]);
  scene.change({ shown: [] });
  expect(look()).toEqual([undefined, [], [true, false, false]]);
});

test('only a temporary chat is done without a lasting id', () => {
  const statusAt = (url) => createScene({ url, shown: [finished()] }).verdictOn('u').status;
  expect([TEMPORARY_CHAT_URL, 'https://chatgpt.com/c/WEB:1'].map(statusAt)).toEqual(['done', 'generating']);
});
