import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { withoutMarker } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const sentTexts = () => rig.site.requests.map(({ text }) => withoutMarker(text));
const editorText = async (part) =>
  rig.browser.evaluate(await rig.tabOn(part), () => document.querySelector('form .ProseMirror').textContent);

describe('the prompt as written', () => {
  test('an editor that changes one character far inside sends nothing', async () => {
    rig.site.configure({ corruptEditor: true });
    const turn = await rig.turn({ prompt: 'word '.repeat(2000).trim() });
    expect(turn).toMatchObject({ state: 'not_sent', error: { code: 'composer_write_unconfirmed' } });
    expect([rig.site.requests, rig.pressed('send')]).toEqual([[], []]);
    expect(await editorText('chatgpt.com')).toBe('');
  });

  test.for(['shell-november', 'classic-section'])(
    'no-break spaces and escapes stay in the editor of %s',
    async (layout) => {
      rig.site.configure({ layout, nbspReadBack: true, linkWidgets: true });
      const prompt = 'def f():\n    if a_b * c:  # `x`\n        return "\\n"\n\nhttps://example.com/a_b#c';
      expect((await rig.turn({ prompt })).state).toBe('done');
      expect(sentTexts()).toEqual([prompt]);
    },
  );

  test('a prompt over the paste limit is typed, and one too large to type is attached under its marker', async () => {
    const [long, huge] = [3000, 30_000].map((count) => 'line é\n'.repeat(count).trim());
    const first = await rig.turn({ prompt: long });
    expect((await rig.turn({ prompt: huge, after: first.key })).state).toBe('done');
    const [typed, attached] = rig.site.messages;
    expect([withoutMarker(typed.text), typed.attachments]).toEqual([long, []]);
    expect(withoutMarker(attached.text)).not.toBe(attached.text);
    expect(attached.attachments.map(({ bytes }) => bytes.toString())).toEqual([huge]);
  });

  test('a paste that becomes an attachment is noticed, and the marker stays in the message', async () => {
    rig.site.configure({ writesWiped: 2 });
    const prompt = 'word '.repeat(3000).trim();
    expect((await rig.turn({ prompt })).state).toBe('done');
    const [{ text, attachments }, ...others] = rig.site.messages;
    expect(withoutMarker(text)).not.toBe(text);
    expect([attachments.map(({ bytes }) => bytes.toString()), others]).toEqual([[prompt], []]);
  });

  test('a decoy is not typed into, and the real editor is awaited', async () => {
    const hydration = rig.site.hold('hydration');
    const key = await rig.ask({ prompt: 'Be patient' });
    await rig.inTab(() => document.querySelector('textarea')?.value === '');
    hydration.release();
    expect((await rig.end(key)).state).toBe('done');
    expect(sentTexts()).toEqual(['Be patient']);
  });

  test('text that hydration wipes is written again', async () => {
    rig.site.configure({ hydrationWipe: true });
    const hydration = rig.site.hold('hydration');
    const key = await rig.ask({ prompt: 'Written twice' });
    await expect.poll(() => editorText('chatgpt.com')).toContain('Written twice');
    hydration.release();
    expect((await rig.end(key)).state).toBe('done');
    expect(sentTexts()).toEqual(['Written twice']);
  });

  test.for(['shell-november', 'classic-section'])(
    'generated prompts arrive exactly or are refused in %s',
    async (layout) => {
      rig.site.configure({ layout });
      const awkward = fc.constantFrom(
        ...' \t\n\u00a0\u200b\u200d\u2028\u202e\ufeff\ufffc\u0301\u0085\v\f\\`*_#<&',
        '\ud800',
        '\n\n',
        '  ',
      );
      const unit = fc.oneof(
        awkward,
        fc.string({ unit: 'grapheme', maxLength: 3 }),
        fc.string({ unit: 'binary', maxLength: 2 }),
      );
      const prompts = fc.sample(fc.string({ unit, minLength: 1, maxLength: 30, size: 'max' }), {
        seed: 4,
        numRuns: 25,
      });
      const { url } = rig.storedChat();
      rig.site.respondWith(() => 'Noted');
      for (const prompt of prompts) {
        const before = rig.site.requests.length;
        const turn = await rig.turn({ prompt, conversation: url }).catch((error) => ({ error }));
        if (turn.state === 'done') expect(sentTexts().slice(before)).toEqual([prompt.replace(/^\ufeff/, '')]);
        else
          expect([turn.error.code, sentTexts().slice(before)]).toEqual([
            expect.stringMatching(/^(prompt|composer)_/),
            [],
          ]);
      }
      expect(rig.site.messages.length).toBeGreaterThan(prompts.length / 2);
    },
  );
});

describe('drafts', () => {
  async function chatWithDraft() {
    const chat = rig.storedChat();
    await rig.client.read(chat.url);
    await rig.browser.typeInto(await rig.tabOn(chat.id), 'My own words');
    return chat;
  }

  test("a turn waits behind a person's draft, and goes on once that is sent", async () => {
    const { id, url } = await chatWithDraft();
    const key = await rig.ask({ prompt: 'After you', conversation: url });
    expect((await rig.awaitWaitingFor(key, 'draft')).error.code).toBe('composer_not_empty');
    await rig.browser.typeInto(await rig.tabOn(id), '.', { submit: true });
    expect((await rig.end(key)).state).toBe('done');
    expect(sentTexts()).toEqual(['My own words.', 'After you']);
  });

  test('`fail` leaves the draft, and `stash` keeps it in the journal', async () => {
    const { id, url } = await chatWithDraft();
    const failed = await rig.turn({ prompt: 'Not now', conversation: url, draft: 'fail' });
    expect(failed).toMatchObject({ state: 'not_sent', error: { code: 'composer_not_empty' } });
    expect(await editorText(id)).toBe('My own words');
    const stashed = await rig.turn({ prompt: 'Now', conversation: url, draft: 'stash' });
    expect(stashed).toMatchObject({ state: 'done', draftStashed: true });
    expect((await rig.client.show(stashed.key)).stashedDrafts).toEqual(['My own words']);
    expect(sentTexts()).toEqual(['Now']);
  });

  /** The upload keeps the turn in the composer until the saved draft is back. */
  async function askWhileDraftReturns(savedDraft) {
    rig.site.configure({ savedDraft });
    const [restore, upload] = [rig.site.hold('draftRestore'), rig.site.hold('upload')];
    const uploads = [{ name: 'a.png', mimeType: 'image/png', base64: 'AAAA' }];
    const key = await rig.ask({ prompt: 'The new prompt', uploads, draft: 'fail' });
    await expect.poll(() => editorText('chatgpt.com')).toContain('The new prompt');
    restore.release();
    await expect.poll(() => editorText('chatgpt.com')).toBe(savedDraft);
    upload.release();
    return rig.end(key);
  }

  test("a failed run's draft that returns late is replaced", async () => {
    const { target } = await rig.client.targets.openBootstrap(rig.site.url, 'failed-run');
    await target.prepare('Left behind');
    await rig.startOver();
    expect((await askWhileDraftReturns('Left behind')).state).toBe('done');
    expect(sentTexts()).toEqual(['The new prompt']);
    expect(rig.site.messages[0].attachments).toHaveLength(1);
  });

  test("a person's draft that returns late is neither sent nor removed", async () => {
    const turn = await askWhileDraftReturns('My own words');
    expect(turn).toMatchObject({ state: 'not_sent', error: { code: 'composer_not_empty' } });
    expect([await editorText('chatgpt.com'), rig.site.requests]).toEqual(['My own words', []]);
  });
});

test('`ifLastMessage` sends only while the conversation has not moved on', async () => {
  const { id, url } = rig.storedChat();
  const { messages } = await rig.client.read(url);
  const first = await rig.turn({ prompt: 'One', conversation: url, ifLastMessage: messages.at(-1).id });
  const second = await rig.turn({ prompt: 'Two', conversation: url, ifLastMessage: first.answer.messageId });
  rig.site.addExchange(id, 'From the phone', 'Seen');
  const third = await rig.turn({ prompt: 'Three', conversation: url, ifLastMessage: second.answer.messageId });
  expect(third).toMatchObject({ state: 'not_sent', error: { code: 'conversation_moved' } });
  expect(sentTexts()).toEqual(['One', 'Two']);
});
