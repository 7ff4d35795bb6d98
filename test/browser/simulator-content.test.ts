import { expect, test } from 'vitest';
import { makeImage } from '../../simulator/index.js';
import { answers, ask, browser, click, open, shows, site, texts, useSimulatorPage } from '../support/simulator-page.js';

useSimulatorPage();

const source = { title: 'Trial', url: 'https://example.org/trial' };

async function asked(settings = {}) {
  site.configure(settings);
  const tab = await open();
  await ask(tab, 'go');
  const message = await site.waitForMessage();
  return { tab, message, conversation: site.conversation(message.conversationId) };
}

test('research ends its turn at once, and only its stored state gets the report', async () => {
  const research = site.nextTurn().deepResearch({ acknowledgement: 'On it' }).progress(1);
  const { tab, conversation } = await asked();
  const state = () =>
    JSON.parse(conversation.messages.find(({ metadata }) => metadata.chatgpt_sdk).metadata.chatgpt_sdk.widget_state);
  await shows(tab, '[data-talvt-turn-state=complete] [data-mcp-app-frame] iframe');
  expect(state().status).toBe('researching');
  research.finish('Report', [source]);
  expect(state()).toMatchObject({
    status: 'completed',
    report_message: { metadata: { content_references: [{ items: [source] }] } },
  });
  expect(await answers(tab)).toEqual(['On it']);
});

test('an approval outlives a reload, and a choice after it leaves the preferred answer', async () => {
  site.nextTurn().askApproval().askChoice('This', 'That');
  const { tab, message, conversation } = await asked();
  await shows(tab, '[data-codex-approval-surface] button:enabled');
  await browser.navigate(tab, conversation.url);
  await click(tab, '[data-codex-approval-surface] button:last-child');
  await click(tab, '[data-talvt-turn-state=complete] [data-paragen-root] + [data-paragen-root] > button');
  await expect.poll(() => answers(tab)).toEqual(['That']);
  expect(site.decisions.map(({ kind }) => kind)).toEqual(['allow', 'prefer']);
  expect(site.messages).toMatchObject([{ id: message.id, state: 'finished', answer: 'That' }]);
});

test('late images replace their preview, as blobs that decode', async () => {
  const images = site.nextTurn().finishBeforeImages();
  const { tab } = await asked();
  const widths = () =>
    browser.evaluate(tab, () => [...document.querySelectorAll('img[src^=blob]')].map((image) => image.naturalWidth));
  await shows(tab, '[data-talvt-turn-state=complete] [aria-busy=true]');
  await site.updateOpenPages({});
  images.preview(makeImage(0, 8));
  await expect.poll(widths).toEqual([8]);
  images.finish(makeImage(1, 16), makeImage(2, 24));
  await expect.poll(widths).toEqual([16, 24]);
});

test.for([
  ['shell-november', '[data-file-reference]', '[aria-label="Close viewer"]'],
  ['classic-section', '.behavior-btn', '[data-testid=close-button]'],
])('in %s a file opens a preview, asks once, and needs the token or a signature', async ([layout, control, close]) => {
  site.nextTurn().attach('a (1).txt', 'Some text').finish();
  const { tab, conversation } = await asked({ layout, fileClick: 'preview' });
  for (const _time of [1, 2]) {
    await click(tab, control);
    await expect.poll(() => texts(tab, '.side-panel code')).toEqual(['Some text']);
    await click(tab, close);
  }
  const requests = site.calls.filter(({ path }) => path.includes('/interpreter/download'));
  expect(requests).toMatchObject([{ authorised: true, byPage: true }]);
  const statuses = (urls) =>
    browser.evaluate(tab, (urls) => Promise.all(urls.map(async (url) => (await fetch(url)).status)), urls);
  const [signed] = site.signedAddresses;
  expect(await statuses([requests[0].path, signed, signed.split('&sig')[0]])).toEqual([404, 200, 403]);
  site.expireFiles(conversation.id);
  expect(await statuses([signed])).toEqual([403]);
});

test('documents, blocks and unknown kinds are drawn without their marks', async () => {
  const turn = site.nextTurn().createDocument({ name: 'Rules', content: 'Be kind.' }).unknownMessage('hologram');
  turn
    .write('See')
    .daggerCite(source)
    .cite(source, { supporting: [source] })
    .writingBlock('Dear all')
    .diagram('graph TD\nA-->B');
  turn.products({ name: 'Kettle', price: '€9' }).unknownBlock('quiz').finish();
  const { tab } = await asked();
  await expect.poll(() => answers(tab)).toEqual(['SeeTrialTrial +1Dear allABKettle€9']);
  await shows(tab, '[data-client-defined-widget=quiz]');
  expect(await texts(tab, '[id^=textdoc-message], [data-client-defined-widget]')).toEqual([
    'Rules',
    '',
    'Dear all',
    '',
  ]);
});
