import { describe, expect, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { oneOrAll } from '../../support/combinations.js';
import { useSiteRig, WITNESSES } from '../../support/site-rig.js';

const rig = useSiteRig();
const SOURCE = { title: 'Survey', url: 'https://example.com/survey' };
const awaitWork = (key, work) => rig.awaitTurn(key, ({ workingOn }) => workingOn === work);
const clickLast = (css) =>
  rig.inTab(
    (css) =>
      !![...document.querySelectorAll(css)].at(-1) && ([...document.querySelectorAll(css)].at(-1).click() ?? true),
    css,
  );
const ALLOW = ':is([data-codex-approval-surface],[data-testid="tool-approval-card"]) button:enabled';

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test('research outlasts the browser, and its report is the answer', async () => {
    await rig.startOver({ layout }, { timing: { researchMs: 400 } });
    const research = rig.site.nextTurn().deepResearch({ steps: ['Search', 'Write'] });
    const key = await rig.ask({ prompt: 'Look into it' });
    expect(await awaitWork(key, 'research')).toMatchObject({ state: 'generating' });
    await rig.restartBrowser();
    research.progress(1);
    await rig.awaitTurn(key, ({ toolUses }) => toolUses?.some(({ title, isDone }) => title === 'Search' && isDone));
    research.finish('# Report', [SOURCE]);
    const { answer } = await rig.end(key);
    expect(answer).toMatchObject({ markdown: expect.stringMatching(/^# Report/), tool: 'research', sources: [SOURCE] });
    expect([answer.lossy, rig.site.requests.length]).toEqual([undefined, 1]);
  });

  describe.for(oneOrAll(WITNESSES, Number(layout === 'classic-section')))('$witness', ({ streamWitness, source }) => {
    const startOver = (settings) => rig.startOver({ layout, ...settings }, { streamWitness });

    test('an approval and a choice wait for the person, and then give the reply', async () => {
      await startOver({ choiceMarkup: 'options' });
      rig.site.nextTurn().askApproval({ app: 'Tracker', endTurn: true }).finish('Filed.');
      const first = await rig.ask({ prompt: 'File it' });
      expect(await rig.awaitWaitingFor(first, 'approval')).toMatchObject({ state: 'generating' });
      expect(rig.site.decisions).toEqual([]);
      await clickLast(ALLOW);
      const allowed = (await rig.end(first)).answer;
      expect([allowed.markdown, allowed.source, allowed.lossy]).toEqual(['Filed.', source, undefined]);

      rig.site.nextTurn().askChoice('One', 'Two');
      const second = await rig.ask({ prompt: 'Word it', after: first });
      expect(await rig.awaitWaitingFor(second, 'approval')).toMatchObject({ error: { code: 'answer_choice' } });
      await rig.inTab(() => {
        const button = [...document.querySelectorAll('button')].find(({ textContent }) =>
          /^I prefer/.test(textContent),
        );
        return button && (button.click() ?? true);
      });
      const chosen = (await rig.end(second)).answer;
      expect([chosen.markdown, chosen.lossy]).toEqual(['One', undefined]);
    });

    test('a late image, a document with its sources, and an unknown kind', async () => {
      await startOver();
      const drawing = rig.site.nextTurn().finishBeforeImages();
      const key = await rig.ask({ prompt: 'Draw' });
      await awaitWork(key, 'image');
      drawing.finish(makeImage('a', 8));
      const drawn = (await rig.end(key)).answer;
      expect([drawn.artifacts, drawn.lossy]).toMatchObject([[{ kind: 'image' }], undefined]);
      expect(JSON.stringify(drawn)).not.toContain('secret-');

      rig.site.nextTurn().createDocument({ name: 'Rules', content: 'No dogs.' }).write('See ').cite(SOURCE).finish();
      const written = (await rig.turn({ prompt: 'Write', after: key })).answer;
      expect(written.sources).toMatchObject([{ url: expect.stringContaining(SOURCE.url) }]);
      if (streamWitness)
        expect([written.markdown, written.lossy]).toEqual([expect.stringContaining('No dogs.'), undefined]);
      else expect(written.lossy).toMatch(/canvas/);

      rig.site.nextTurn().write('Look ').unknownBlock('hologram').finish();
      const odd = await rig.turn({ prompt: 'Surprise me', after: key });
      expect(odd).toMatchObject({ state: 'done', answer: { lossy: expect.stringContaining('hologram') } });
    });
  });

  test('by the page alone, a steered turn and its steer give the answer that follows', async () => {
    await rig.startOver({ layout, steering: true, steerStyle: 'echoed' }, { streamWitness: false });
    const reply = rig.site.nextTurn().write('At length, ');
    const key = await rig.ask({ prompt: 'Explain', conversation: rig.storedChat().url });
    await rig.awaitTurn(key, ({ partial }) => partial);
    const tab = await rig.tabOn('/c/');
    await rig.browser.typeInto(tab, 'Shorter');
    // A person types slowly enough for Shell to put Send in Stop's place.
    if (layout === 'shell-november') await rig.inTab(() => !!document.querySelector('form [type="submit"]'));
    await rig.browser.typeInto(tab, '', { submit: true });
    await rig.site.waitForMessage(({ state }) => state === 'steered');
    await rig.awaitTurn(key, ({ steered, answer }) => steered || answer);
    reply.finish('In short.');
    const { steered, answer } = await rig.end(key);
    expect([steered, answer.markdown, answer.lossy]).toEqual([true, 'In short.', undefined]);
  });
});
