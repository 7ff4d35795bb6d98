import { describe, expect, test } from 'vitest';
import { useRig } from './rig.js';

const rig = useRig();
const blockerIn = (tab) => () => tab.run(() => page.blocker()?.code ?? 'none');
const languages = ['en', 'ja', 'zh', 'de', 'pt'];

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test('dialogs come and go', async () => {
    const tab = await rig.openReady({ layout });
    for (const [dialog, code] of Object.entries({
      announcement: 'dialog_open',
      rateLimit: 'rate_limit',
      expiredSession: 'signed_out',
      subscription: 'dialog_open',
      accountPicker: 'signed_out',
      none: 'none',
    })) {
      await rig.site.updateOpenPages({ dialog });
      await expect.poll(blockerIn(tab)).toBe(code);
    }
  });

  test('the signed-out page is never typed into', async () => {
    const tab = await rig.open({ layout, session: 'signedOut' });
    await expect.poll(blockerIn(tab)).toBe('signed_out');
    expect(await tab.run(async () => (await page.composer()?.write('secret')) ?? 'none')).not.toBe('written');
    expect(await tab.run(() => page.diagnose())).toMatchObject([
      { name: 'sign-in', status: 'broken' },
      { status: 'ok' },
    ]);
    expect((await tab.read()).draft ?? '').toBe('');
  });

  test('a conversation that cannot load, in any language', async () => {
    const { url } = rig.site.createConversation({ exchanges: [{ prompt: 'p', answer: 'a' }] });
    const tab = await rig.open({ layout, loadFault: 'throttled', language: 'ja' }, url);
    await expect.poll(blockerIn(tab)).toBe('cannot_load');
  });

  test('two answers to choose from', async () => {
    const tab = await rig.openReady({ layout });
    rig.site.nextTurn().offerChoice('one', 'two');
    await tab.send('hello');
    await expect.poll(tab.read).toMatchObject({ blocker: 'answer_choice', exchanges: [{ status: 'unclear' }] });
  });

  test.for(
    [
      ['usageCap', 'failed', 'usage_cap', 'usage_cap'],
      ['conversationFull', 'failed', 'conversation_full', 'conversation_full'],
      ['fullAfterAnswer', 'done', 'none', 'conversation_full'],
      ['tooLong', 'failed', 'message_too_long', 'none'],
      ['failedTurn', 'failed', 'turn_failed', 'none'],
      ['lostBeforeStore', 'failed', 'interrupted', 'none'],
    ].map((row, index) => [...row, languages[index % languages.length]]),
  )('%s leaves the turn %s with %s (blocker %s, in %s)', async ([sendFault, status, trouble, blocker, language]) => {
    const tab = await rig.openReady({ layout, sendFault, language });
    await tab.send('hello');
    const outcome = () =>
      tab.run(() => {
        const last = page.lastExchange();
        return [last?.status(), last?.trouble()?.code ?? 'none', page.blocker()?.code ?? 'none', !!page.failureText()];
      });
    await expect.poll(outcome).toEqual([status, trouble, blocker, true]);
    if (sendFault === 'lostBeforeStore') expect((await tab.last()).hasReply).toBe(false);
  });
});

test('a challenge page', async () => {
  await expect.poll(blockerIn(await rig.open({ challenge: 'page' }))).toBe('challenge');
});

test('an unknown layout is not guessed at, whatever its messages say', async () => {
  const answer = 'Could not load this ChatGPT conversation';
  const { url } = rig.site.createConversation({ exchanges: [{ prompt: 'p', answer }] });
  const tab = await rig.open({ layout: 'unknown' }, url);
  await tab.waitFor(() => page.pageText().includes('Could not load'));
  expect(await tab.read()).toEqual({ layout: 'bare', draft: '', hasStop: false, exchanges: [] });
  expect(await tab.run(() => page.isBlank())).toBe(false);
  expect(await tab.run(() => page.diagnose())).toContainEqual(
    expect.objectContaining({ name: 'layout', status: 'broken' }),
  );
});
