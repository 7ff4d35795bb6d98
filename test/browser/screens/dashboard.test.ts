import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { stopBroker } from '../../../broker/index.js';
import { withoutMarker } from '../../support/rig.js';
import { button, expectState, startScreens, textsOf, watchClipboard } from './screens.js';

let screens;
let rig;
beforeAll(async () => {
  screens = await startScreens();
  ({ rig } = screens);
});
afterAll(() => screens?.close());
beforeEach(() => rig.site.reset());
afterEach(async () => {
  await screens.closeScreens();
  expect(screens.faults).toEqual([]);
});

const earlierChat = () => rig.site.createConversation({ exchanges: [{ prompt: 'Earlier', answer: 'Yes' }] });

/** Makes an `unknown` turn, and gives the text that was typed for it. */
async function loseTurn({ prompt = 'Did this arrive?', ...request }) {
  await rig.configure({ timing: { confirmMs: 500 } });
  rig.site.configure({ sendFault: 'lostBeforeStore' });
  expect((await rig.turn({ prompt, ...request })).state).toBe('unknown');
  rig.site.configure({ sendFault: 'none' });
  // The broker's next search is already timed. Later ones are put off, so that only a button can settle the turn.
  await rig.configure({ timing: { confirmMs: 600_000 } });
  const report = () => rig.client.show(request.key);
  await expect.poll(async () => (await report()).timeline.at(-1).type).toBe('searched');
  return `${(await report()).request.marker}\n${prompt}`;
}

test('a turn shows live with its bars, and markup in its key, prompt and answer stays text', async () => {
  const page = await screens.open('dashboard');
  await page.getByText('No turns yet').waitFor();
  const [script, image] = ['<script>window.ran = true</script>', '<img src="x" onerror="window.ran = true">'];
  const writing = rig.site.nextTurn().write(`${script}\n`);
  await rig.client.ask({ key: '<b>#a&b=c</b>', prompt: image });
  await page.getByRole('link', { name: image }).click();
  await expect.poll(textsOf(page, 'article[aria-label="Answer so far"]')).toEqual([expect.stringContaining(script)]);
  writing.finish(image);
  await expectState(page, 'Done');

  expect(await textsOf(page, '.detail h2, .detail pre, .markdown > *')()).toEqual([
    '<b>#a&b=c</b>',
    image,
    script,
    image,
  ]);
  expect(await page.locator('main :is(script, img, b)').count()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  const bars = await page.locator('.chart .bar').evaluateAll((all) => all.map((bar) => bar.dataset.state));
  expect(bars).toEqual(['queued', 'sending', 'generating']);
  await expect.poll(textsOf(page, '.filter [data-state=done]')).toEqual(['Done 1']);
});

test('the pause switch holds a turn, and Cancel, Retry and Stop act on it', async () => {
  const page = await screens.open('dashboard');
  await page.getByRole('switch').dblclick({ delay: 150 });
  await page.getByText('Sending is paused.').waitFor();
  await rig.client.ask({ key: 'controlled', prompt: 'Control me' });
  await page.getByRole('link', { name: /Control me.*Waiting for sending to resume/ }).click();
  await button(page, 'Cancel').dblclick();
  await expectState(page, 'Not sent');
  await page.getByRole('switch', { checked: true }).click();
  await page.getByRole('switch', { checked: false }).waitFor();
  expect(await rig.client.wait('controlled')).toMatchObject({ state: 'not_sent', error: { code: 'cancelled' } });
  expect(rig.site.requests).toEqual([]);

  rig.site.nextTurn().write('Half');
  await button(page, 'Resend').click();
  await page.getByRole('article', { name: 'Answer so far' }).waitFor();
  await button(page, 'Stop').click();
  await expectState(page, 'Stopped');
  expect(await page.getByRole('article', { name: 'Partial answer' }).textContent()).toBe('Half');
  expect(rig.site.messages.map(({ text, state }) => [withoutMarker(text), state])).toEqual([['Control me', 'stopped']]);
});

test('an unknown turn is announced, and Recheck finds it once it is there', async () => {
  const conversation = earlierChat();
  const typed = await loseTurn({ key: 'late', conversation: conversation.url });
  await expect.poll(screens.badge).toBe('1!');
  await expect.poll(screens.notifications).toEqual(['delivery_unknown:late']);
  const page = await screens.open('dashboard');
  await button(page, 'Review').click();
  await expectState(page, 'Unknown');
  await page.getByRole('link', { name: 'Close' }).click();
  await page.locator('.detail').waitFor({ state: 'detached' });
  await rig.browser.evaluateInWorker(() => chrome.notifications.onClicked.dispatch('delivery_unknown:late'));
  await expectState(page, 'Unknown');
  await button(page, 'Recheck').click();
  await page.getByText('The recheck found nothing new.').waitFor();

  rig.site.addExchange(conversation.id, typed, 'It did.');
  await button(page, 'Recheck').click();
  await expectState(page, 'Done');
  expect(await page.getByRole('article', { name: 'Answer' }).textContent()).toBe('It did.');
  await expect.poll(screens.badge).toBe('');
  expect(await screens.notifications()).toEqual([]);
  expect(rig.site.requests).toHaveLength(1);
});

test('Resolve takes the conversation that holds the prompt, and names a wrong one', async () => {
  const typed = await loseTurn({ key: 'astray' });
  const page = await screens.open('dashboard', 'astray');
  const field = page.getByLabel('Paste the conversation URL');
  await field.fill('https://chatgpt.com/');
  await field.press('Enter');
  await page.getByRole('alert').getByText('Copy the address of the conversation').waitFor();
  expect(await page.getByRole('alert').textContent()).not.toContain('CHATGPT_');
  expect(await field.inputValue()).toBe('https://chatgpt.com/');

  const { url } = rig.site.createConversation({ exchanges: [{ prompt: typed, answer: 'Over here.' }] });
  await field.fill(` ${url} `);
  await button(page, 'Resolve').click();
  await expectState(page, 'Done');
  expect(await rig.client.wait('astray')).toMatchObject({ conversationUrl: url, answer: { markdown: 'Over here.' } });
  expect(rig.site.requests).toHaveLength(1);
});

test('the keyboard alone filters, opens, abandons and closes a turn', async () => {
  await loseTurn({ key: 'given-up', prompt: 'Give me up', conversation: earlierChat().url });
  const page = await screens.open('dashboard');
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  async function tabTo(text) {
    for (let presses = 0; presses < 60 && !(await focused()).startsWith(text); presses++) {
      await page.keyboard.press('Tab');
    }
    expect(await focused()).toContain(text);
  }
  await page.getByRole('link', { name: 'Give me up' }).waitFor();
  await tabTo('Give me up');
  await page.keyboard.press('Enter');
  await expect.poll(focused).toBe('given-up');
  await expectState(page, 'Unknown');
  await tabTo('Abandon…');
  await page.keyboard.press('Enter');
  await expect.poll(focused).toBe('Keep it');
  await tabTo('Abandon turn');
  await page.keyboard.press('Space');
  await expectState(page, 'Failed');
  expect(await focused()).toBe('given-up');
  expect((await rig.client.wait('given-up')).error.code).toBe('abandoned');

  await page.keyboard.press('Escape');
  await expect.poll(focused).toContain('Give me up');
  await rig.turn({ key: 'newer', prompt: 'A newer one' });
  await page.getByRole('link', { name: 'A newer one' }).waitFor();
  await page.keyboard.press('ArrowUp');
  expect(await focused()).toContain('A newer one');
  await tabTo('Failed 1');
  await page.keyboard.press('Enter');
  await expect.poll(textsOf(page, '.row .preview')).toEqual(['Give me up']);
});

test('a slow answer is drawn with one scroll and its end in view, and a reader keeps their place', async () => {
  const lines = (from, count) =>
    Array.from({ length: count }, (_, index) => `Line ${from + index} of the answer.\n\n`).join('');
  const start =
    '# Plan\n\n- one\n- [two](https://example.com/) [x](javascript:alert(1)) ![y](https://example.com/y.png)\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```js\nrun(1 < 2);\n```\n\n';
  const writing = rig.site.nextTurn().write(start + lines(0, 100));
  await rig.client.ask({ key: 'growing', prompt: 'Go on' });
  const page = await screens.open('dashboard', 'growing');
  await page.setViewportSize({ width: 1280, height: 720 });
  const copied = await watchClipboard(page);
  const isInView = (words) =>
    page.getByText(words).evaluate((line) => line.getBoundingClientRect().bottom <= innerHeight);
  writing.write(lines(100, 900));
  await expect.poll(() => isInView('Line 999 ')).toBe(true);
  const scrolling = (all) =>
    all.filter((one) => one.scrollHeight > one.clientHeight + 1 && getComputedStyle(one).overflowY === 'auto').length;
  expect(await page.locator('html, .detail, .detail *').evaluateAll(scrolling)).toBe(1);
  expect(await textsOf(page, '.markdown :is(h4, td)')()).toEqual(['Plan', '1', '2']);
  const links = await page.locator('.markdown :is(a, img)').evaluateAll((all) => all.map(({ href }) => href));
  expect(links).toEqual(['https://example.com/', 'https://example.com/y.png']);
  await button(page, 'Copy code').click();
  expect(await copied()).toBe('run(1 < 2);');

  await page.getByText('Line 500 ').evaluate((line) => {
    line.scrollIntoView();
    getSelection().setBaseAndExtent(line.firstChild, 0, line.firstChild, 8);
  });
  const place = () => page.locator('.detail').evaluate((pane) => [pane.scrollTop, String(getSelection())]);
  const before = await place();
  writing.finish(`${lines(1000, 100)}The end.`);
  await expectState(page, 'Done');
  expect(await place()).toEqual(before);
  await button(page, 'Source').click();
  expect(await page.locator('.markdown pre').textContent()).toMatch(/^# Plan[\s\S]*The end\.$/);
});

test('an answer of 1 MB is drawn whole, in steps', async () => {
  rig.site.script(`${`## Part\n\n${'Some **bold** words. '.repeat(48)}\n\n`.repeat(1000)}The end.`);
  await rig.turn({ key: 'huge', prompt: 'At length' });
  const page = await screens.open('dashboard', 'huge');
  await page.getByText('The end.').waitFor();
  expect(await page.locator('.markdown h5').count()).toBe(1000);
  await button(page, 'Forget…').click();
  await button(page, 'Forget turn').click();
  await page.getByText('Its prompt and answer are erased.').waitFor();
  expect((await rig.client.wait('huge')).error.code).toBe('text_erased');
});

test("keys that differ in the middle show that, and a batch's rows and a conversation's turns stand together", async () => {
  await rig.client.pause();
  const conversation = earlierChat().url;
  const keyOf = (word) => `${'nightly/review/'.repeat(4)}${word}/${'services/billing/'.repeat(4)}`;
  await rig.client.ask({ key: keyOf('north'), prompt: 'Same', conversation });
  await rig.client.batch({ rows: [{ prompt: 'A' }, { prompt: 'B' }], out: join(rig.scratch, 'guides'), timeoutMs: 0 });
  await rig.client.ask({ key: keyOf('south'), prompt: 'Same', conversation });
  const page = await screens.open('dashboard');
  await page.setViewportSize({ width: 400, height: 700 });
  await page.getByRole('link', { name: /^Queued/ }).click();
  await expect.poll(textsOf(page, '.row .preview')).toEqual(['Same', 'Same', 'B', 'A']);
  await expect.poll(textsOf(page, '.group')).toEqual(['One conversation, 2 turns here', 'Batch guides0 of 2 done']);
  const inSight = (all) =>
    all.filter((one) => one.getBoundingClientRect().right <= innerWidth).map((one) => one.textContent);
  const [south, north] = await page.locator('.row .differs').evaluateAll(inSight);
  expect([south, north]).toEqual([expect.stringContaining('south'), expect.stringContaining('north')]);
  await rig.client.cancelMany({ keys: (await rig.client.list({ states: ['queued'] })).turns.map(({ key }) => key) });
  await rig.client.resume();
});

test('250 long keys are told apart, found, copied and cancelled at once', async () => {
  const keyOf = (number) => `${'nightly/review/'.repeat(6).slice(0, 76)}${String(number).padStart(4, '0')}`;
  await rig.client.pause();
  await Promise.all(
    Array.from({ length: 250 }, (_, number) => rig.client.ask({ key: keyOf(number), prompt: 'Sweep' })),
  );
  await rig.client.ask({ key: 'spared', prompt: 'Keep this' });
  const page = await screens.open('dashboard');
  const copied = await watchClipboard(page);
  await page.setViewportSize({ width: 380, height: 700 });
  const search = page.getByRole('searchbox');
  await search.fill('SWEEP');
  await expect.poll(textsOf(page, '.row .preview')).toEqual(Array(25).fill('Sweep'));
  const visibleEnds = await page
    .locator('.row .key > :last-child')
    .evaluateAll((ends) =>
      ends.filter((end) => end.getBoundingClientRect().right <= innerWidth).map((end) => end.textContent),
    );
  expect(new Set(visibleEnds).size).toBe(25);

  await search.fill(keyOf(137));
  await expect.poll(textsOf(page, '.row .key')).toEqual([keyOf(137)]);
  await page.locator('.row').click();
  await button(page, 'Copy key').click();
  expect(await copied()).toBe(keyOf(137));
  expect(await page.locator('.detail h2').evaluate((key) => key.scrollHeight - key.clientHeight)).toBe(0);

  await search.fill('sweep');
  await page.getByRole('link', { name: 'Older' }).waitFor();
  await button(page, 'Select all unsent').click();
  await page.getByRole('checkbox', { checked: true }).first().click();
  await button(page, 'Cancel 249 turns').click();
  await page.getByText('Cancelled 249 turns.').waitFor();
  const { turns } = await rig.client.list({ states: ['queued'] });
  expect(turns.map(({ promptPreview }) => promptPreview)).toEqual(['Keep this', 'Sweep']);
  for (const { key } of turns) await rig.client.cancel(key);
  await rig.client.resume();
  expect(rig.site.requests).toEqual([]);
});

test('a lost broker is one message, which clears, and an open answer goes on', async () => {
  const writing = rig.site.nextTurn().write('Before, ');
  await rig.client.ask({ key: 'outlasts', prompt: 'Outlast it' });
  const [page, overview] = [await screens.open('dashboard', 'outlasts'), await screens.open('dashboard')];
  await page.getByRole('article', { name: 'Answer so far' }).waitFor();
  await stopBroker({ home: rig.home });
  await expect.poll(textsOf(overview, '.link-state')).toEqual(['Not connected', 'Not known']);
  await expect.poll(textsOf(page, '.link-state')).toEqual(['Not connected']);
  expect(await page.locator('.notice').count()).toBe(1);
  expect(await button(page, 'Stop').isDisabled()).toBe(true);

  await rig.client.status();
  writing.write('and after.');
  await expect.poll(textsOf(page, 'article[aria-label="Answer so far"]')).toEqual(['Before, and after.']);
  expect(await page.locator('.notice').count()).toBe(0);
  writing.finish();
  await expectState(page, 'Done');
});
