import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { withoutMarker } from '../../support/rig.js';
import { timelineOf } from '../../support/timeline.js';
import { button, expectState, startScreens, textsOf } from './screens.js';

let screens;
let rig;
beforeAll(async () => {
  screens = await startScreens();
  ({ rig } = screens);
});
afterAll(() => screens?.close());
beforeEach(async () => {
  rig.site.reset();
  await rig.configure();
});
afterEach(async () => {
  await screens.closeScreens();
  expect(screens.faults).toEqual([]);
});

test('a refusal shows with its tab and its time, Resume ends the rest, and Resend links both turns', async () => {
  rig.site.configure({ sendFault: 'rateLimit' });
  await rig.turn({ key: 'refused', prompt: 'Try me' });
  rig.site.configure({ sendFault: 'none' });
  await expect.poll(screens.badge).toBe('2!');
  expect(await screens.badgeTitle()).toContain((await rig.client.status()).attention[0].message);
  const popup = await screens.open('popup');
  await popup.getByText(/The next try is at \d/).waitFor();
  await button(popup, 'Show tab').waitFor();
  await button(popup, 'Resume').click();
  await expect.poll(textsOf(popup, '.needs-you button')).toEqual(['Resend']);
  await popup.getByText('Page loads').waitFor();

  const page = await screens.open('dashboard', 'refused');
  await button(page.locator('.detail'), 'Resend').dblclick();
  await expectState(page, 'Done');
  const { resentAs } = (await rig.client.show('refused')).turn;
  expect(await textsOf(page, '.detail h2')()).toEqual([resentAs]);
  await page.locator('.facts').getByRole('link', { name: 'refused', exact: true }).click();
  await page.locator('.facts').getByRole('link', { name: resentAs }).waitFor();
  expect(await button(page, 'Resend').count()).toBe(0);
  await expect.poll(textsOf(popup, '.needs-you')).toEqual([]);
  expect(rig.site.messages.map(({ text }) => withoutMarker(text))).toEqual(['Try me']);
});

test('an approval is one click from its tab, and clears once the person has answered there', async () => {
  rig.site.nextTurn().askApproval({ app: 'Tracker' }).finish('Filed.');
  await rig.client.ask({ key: 'asks', prompt: 'File it' });
  await expect.poll(screens.notifications).toEqual(['approval_needed:asks']);
  const page = await screens.open('dashboard', 'asks');
  await button(page.locator('.detail'), 'Show tab').click();
  const { conversationUrl } = (await rig.client.show('asks')).turn;
  await expect.poll(screens.activeTabUrl).toBe(conversationUrl);
  expect(rig.site.decisions).toEqual([]);
  const tab = screens.context.pages().find((each) => each.url() === conversationUrl);
  await tab.locator('[data-codex-approval-surface] button:last-child').click();
  await expectState(page, 'Done');
  await expect.poll(screens.notifications).toEqual([]);
});

test('research shows its steps, and then its report with its sources', async () => {
  await rig.configure({ timing: { researchMs: 300 } });
  const research = rig.site.nextTurn().deepResearch({ steps: ['Gather', 'Weigh'] });
  await rig.client.ask({ key: 'studied', prompt: 'Study it', tool: 'research' });
  const page = await screens.open('dashboard', 'studied');
  await expect.poll(textsOf(page, '.steps h3')).toEqual([expect.stringMatching(/^Researching/)]);
  research.progress(1);
  await expect.poll(textsOf(page, '.steps li')).toEqual(['Gather (done)', 'Weigh']);
  research.finish('# Report', [{ title: '<b>A paper</b>', url: 'https://example.com/paper' }]);
  await expect.poll(textsOf(page, '.sources li')).toEqual(['<b>A paper</b> example.com']);
  expect(await page.locator('.sources a').getAttribute('href')).toBe('https://example.com/paper');
});

test('Fetch stores what ChatGPT made; an image of several pieces shows, and an SVG does not', async () => {
  const drawing = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>');
  rig.site.nextTurn().showImages(makeImage('large', 600)).attach('logo.svg', drawing).finish();
  await rig.turn({ key: 'drawn', prompt: 'Draw it', fetchFiles: false });
  const page = await screens.open('dashboard', 'drawn');
  await button(page, 'Fetch').click();
  await page.getByText(`${drawing.length} bytes`).waitFor();
  const widths = () =>
    page.locator('.artifacts .picture img').evaluateAll((all) => all.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([600]);
  await page.locator('.picture').click();
  await page.getByRole('dialog').getByRole('img').waitFor();
  await page.keyboard.press('Escape');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save logo.svg').click()]);
  expect([download.suggestedFilename(), readFileSync(await download.path())]).toEqual(['logo.svg', drawing]);
});

test('a stalled turn can be abandoned', async () => {
  await rig.configure({ timing: { silenceMs: 100 } });
  rig.site.nextTurn().write('Half').stall();
  await rig.client.ask({ key: 'stuck', prompt: 'Get stuck' });
  const page = await screens.open('dashboard', 'stuck');
  await button(page, 'Abandon…').click();
  await button(page, 'Abandon turn').click();
  await expectState(page, 'Failed');
  expect((await rig.client.wait('stuck')).error.code).toBe('abandoned');
});

test('a manual turn and a broken config.json are under "Needs you" for as long as they last', async () => {
  const popup = await screens.open('popup');
  const needs = textsOf(popup, '.needs-you strong');
  await rig.client.ask({ key: 'by-hand', prompt: 'Paste me', manual: true });
  await expect.poll(needs).toEqual([expect.stringContaining('paste and send')]);
  await rig.client.cancel('by-hand');
  await expect.poll(screens.badge).toBe('');

  writeFileSync(join(rig.home, 'config.json'), '{ broken');
  await expect.poll(screens.badge).toBe('1!');
  await expect.poll(needs).toEqual([expect.stringContaining('config.json')]);
  writeFileSync(join(rig.home, 'config.json'), '{}');
  await expect.poll(screens.badge).toBe('');
  await expect.poll(needs).toEqual([]);
});

test("the words follow a resend's real state, and advice is a button", async () => {
  rig.site.configure({ sendFault: 'rateLimit' });
  await rig.turn({ key: 'turned-down', prompt: 'Try me' });
  rig.site.configure({ sendFault: 'none' });
  await rig.client.resume();
  await rig.client.pause();
  const page = await screens.open('dashboard', 'turned-down');
  await button(page.getByRole('list', { name: 'Needs you' }), 'Resend').click();
  await page.locator('.detail').getByText('Its resend is queued').waitFor();
  await rig.client.cancel('turned-down~2');
  await page.locator('.detail').getByText('Its resend was not sent').waitFor();
  expect(await page.locator('.detail').textContent()).not.toMatch(/tabtether \w|sent again/i);
  await rig.client.resume();
  await button(page, 'Open turned-down~2').click();
  await expectState(page, 'Not sent');
});

test('Stop ends a turn that waits at an approval, decides nothing, and frees its conversation', async () => {
  rig.site.nextTurn().askApproval({ app: 'Tracker' });
  await rig.client.ask({ key: 'undecided', prompt: 'File it' });
  await rig.awaitTurn('undecided', ({ waitingFor }) => waitingFor === 'approval');
  const page = await screens.open('dashboard', 'undecided');
  await button(page, 'Stop').click();
  await expectState(page, 'Stopped');
  await rig.closeSiteTabs();
  const next = await rig.turn({ key: 'next', prompt: 'Never mind', conversation: 'undecided' }, 15_000);
  expect(next.state, await timelineOf(rig.client, 'next')).toBe('done');
  expect(rig.site.decisions).toEqual([]);
});

test('a file whose link has come back is fetched at the first press', async () => {
  rig.site.configure({ downloadFault: 'expired' });
  rig.site.nextTurn().attach('late.txt', 'Here now').finish();
  expect((await rig.turn({ key: 'late-file', prompt: 'Make it' })).answer.artifacts[0].problem).toBeDefined();
  rig.site.configure({ downloadFault: 'none' });
  const page = await screens.open('dashboard', 'late-file');
  await button(page, 'Fetch').click();
  await page.getByText('8 bytes').waitFor();
});
