import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { withoutMarker } from '../../support/rig.js';
import { button, startScreens, textsOf } from './screens.js';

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

const expectState = (page, name) => expect.poll(textsOf(page, '.detail .tag')).toEqual([name]);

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
  await expect.poll(textsOf(page, 'pre[aria-label="Answer so far"]')).toEqual([expect.stringContaining(script)]);
  writing.finish(image);
  await expectState(page, 'Done');

  expect(await textsOf(page, '.detail h2, .detail pre')()).toEqual(['<b>#a&b=c</b>', image, `${script}\n${image}`]);
  expect(await page.locator('main :is(script, img, b)').count()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  const bars = await page.locator('.chart .bar').evaluateAll((all) => all.map((bar) => bar.dataset.state));
  expect(bars).toEqual(['queued', 'sending', 'generating']);
  await expect.poll(textsOf(page, '.filter [data-state=done]')).toEqual(['Done 1']);
});

test('the pause switch holds a turn, and Cancel, Retry and Stop act on it', async () => {
  const page = await screens.open('dashboard');
  await page.getByRole('switch').click();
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
  await button(page, 'Retry').click();
  await page.getByRole('region', { name: 'Answer so far' }).waitFor();
  await button(page, 'Stop').click();
  await expectState(page, 'Stopped');
  expect(await page.getByRole('region', { name: 'Partial answer' }).textContent()).toBe('Half');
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
  expect(await page.getByRole('region', { name: 'Answer' }).textContent()).toBe('It did.');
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
