import { beforeEach, expect, test } from 'vitest';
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

test('a renamed Send is not guessed at, diagnose names it, and an override mends it', async () => {
  rig.site.configure({ renamedSend: true });
  const key = await rig.ask({ prompt: 'Find the button' });
  expect((await rig.awaitWaitingFor(key, 'layout')).error.code).toBe('send_button_missing');
  expect(await brokenChecks()).toEqual(['shell.send']);
  expect([rig.site.requests, rig.site.presses.filter(({ kind }) => kind !== 'picker')]).toEqual([[], []]);

  await rig.configure({ selectors: { 'shell.send': 'button[data-composer-go]' } });
  expect((await rig.end(key)).state).toBe('done');
  expect(rig.site.requests).toHaveLength(1);
});

test('an unknown layout is not typed into, but is read from the stream', async () => {
  await rig.startOver({ layout: 'unknown' });
  const { url } = rig.storedChat([{ prompt: 'Question', answer: '*Answer*' }]);
  const { complete, messages } = await rig.client.read(url);
  expect([complete, messages.map(({ markdown }) => markdown)]).toEqual([true, ['Question', '*Answer*']]);
  const key = await rig.ask({ prompt: 'Into the unknown', conversation: url });
  expect((await rig.awaitWaitingFor(key, 'layout')).error.code).toBe('layout_unknown');
  expect([rig.site.requests, rig.site.presses]).toEqual([[], []]);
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
