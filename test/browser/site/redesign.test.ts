import { beforeEach, expect, test } from 'vitest';
import { DRILL_CONFIG, drill, listChanges } from '../../drill/drill.js';
import { IS_FULL } from '../../support/combinations.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const brokenChecks = async (options) =>
  (await rig.client.diagnose(options)).checks.filter(({ status }) => status === 'broken').map(({ name }) => name);

test.for(['shell-november', 'classic-section'])(
  'diagnose passes on a healthy %s, and sends nothing',
  async (layout) => {
    rig.site.configure({ layout });
    const conversation = rig.storedChat().url;
    expect([await brokenChecks(), await brokenChecks({ conversation })]).toEqual([[], []]);
    expect([rig.site.requests, rig.pressed('send'), rig.pressed('enter')]).toEqual([[], [], []]);
    expect((await rig.turn({ prompt: 'No word is left behind', conversation, draft: 'fail' })).state).toBe('done');
  },
);

test('a renamed Send is found by a weaker sign, and diagnose says so', async () => {
  rig.site.configure({ renamedSend: true });
  expect((await rig.turn({ prompt: 'Find the button' })).state).toBe('done');
  expect(rig.site.presses.map(({ kind }) => kind)).toEqual(['send']);
  expect((await rig.client.diagnose()).checks).toContainEqual(
    expect.objectContaining({ name: 'shell.send', status: 'ok', detail: expect.stringContaining('weaker sign') }),
  );
});

test('an override that finds nothing refuses before the press, and mending it lets the turn go', async () => {
  await rig.configure({ selectors: { 'shell.send': 'button[data-gone]' } });
  const key = await rig.ask({ prompt: 'Find the button' });
  expect((await rig.awaitWaitingFor(key, 'layout')).error.code).toBe('send_button_missing');
  expect([await brokenChecks(), rig.site.requests]).toEqual([['shell.send'], []]);
  await rig.configure();
  expect((await rig.end(key)).state).toBe('done');
  expect(rig.site.requests).toHaveLength(1);
});

test('an unknown layout is read from the stream, and a button with no sign of being Send is not pressed', async () => {
  await rig.startOver({ layout: 'unknown' });
  const { url } = rig.storedChat([{ prompt: 'Question', answer: '*Answer*' }]);
  const { complete, messages } = await rig.client.read(url);
  expect([complete, messages.map(({ markdown }) => markdown)]).toEqual([true, ['Question', '*Answer*']]);
  const key = await rig.ask({ prompt: 'Into the unknown', conversation: url });
  expect((await rig.awaitWaitingFor(key, 'layout')).error.code).toBe('send_button_missing');
  expect([rig.site.requests, rig.site.presses]).toEqual([[], []]);
});

test("the drill's sample: each change sends once with the right answer, or refuses before the press", async () => {
  await rig.startOver({}, DRILL_CONFIG);
  const changes = await listChanges(rig);
  const outcomes = [];
  for (const change of changes.filter((_, index) => index % (IS_FULL ? 1 : 12) === 0))
    outcomes.push({ ...change, ...(await drill(rig, change)) });
  expect(outcomes.filter(({ outcome }) => outcome === 'wrong')).toEqual([]);
  expect(outcomes.filter(({ outcome }) => outcome === 'done').length).toBeGreaterThan(outcomes.length * 0.8);
}, 600_000);

test.for([
  ['Send is no submit button', { kind: 'attribute', name: 'type', how: 'renamed' }],
  ['the composer is no form', { kind: 'tag', name: 'form', how: 'renamed' }],
  ['a second composer has no size', { kind: 'part', name: 'composer', how: 'doubled' }],
])('turns are done where %s', async ([, change]) => {
  await rig.startOver({}, DRILL_CONFIG);
  expect(await drill(rig, change)).toEqual({ outcome: 'done' });
});

test.for([
  ['shell-november', true],
  ['shell-november', false],
  ['unknown', true],
])(
  'a person sends a manual turn in %s (stream witness: %s), and its answer is collected',
  async ([layout, streamWitness]) => {
    await rig.startOver({ layout }, { streamWitness });
    const { key, textToPaste } = await rig.client.ask({ prompt: 'Sent by hand', manual: true });
    rig.site.script('Collected');
    await rig.browser.typeInto(await rig.browser.openTab(rig.site.url), textToPaste, { submit: true });
    const turn = await rig.end(key);
    expect(turn).toMatchObject({ state: 'done', answer: { markdown: 'Collected' } });
    expect(rig.site.messages).toMatchObject([{ conversationId: turn.conversationId }]);
  },
);
