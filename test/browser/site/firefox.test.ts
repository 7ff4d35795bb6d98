import { describe, expect, test } from 'vitest';
import { findFirefox } from '../../../simulator/index.js';
import { oneOrAll } from '../../support/combinations.js';
import { ordinaryTurns, SIDE_BY_SIDE } from '../../support/ordinary-turns.js';
import { useSiteRig, WITNESSES } from '../../support/site-rig.js';

const hasFirefox = findFirefox() !== undefined;
if (!hasFirefox) console.warn('Skipped "Firefox": none was found. Install it, or set TABTETHER_FIREFOX.');

describe.skipIf(!hasFirefox)('Firefox', () => {
  const rig = useSiteRig({ browser: 'firefox', config: SIDE_BY_SIDE });

  describe.for(oneOrAll(WITNESSES, 0))('$witness', (witness) => ordinaryTurns(rig, {}, witness));

  test('a file and a model go with the prompt', async () => {
    await rig.startOver();
    const uploads = [{ name: 'a.bin', mimeType: 'application/octet-stream', base64: 'AAH/' }];
    expect((await rig.turn({ prompt: 'Look', uploads, model: '6.2', effort: 'High' })).state).toBe('done');
    expect(rig.site.messages).toMatchObject([
      { model: 'gpt-6-2', effort: 'extended', attachments: [{ name: 'a.bin', bytes: Buffer.from([0, 1, 255]) }] },
    ]);
  });

  test('a restart in the middle of an answer loses nothing and sends nothing', async () => {
    await rig.startOver();
    const reply = rig.site.nextTurn().write('Before, ');
    const key = await rig.ask({ prompt: 'Outlive the browser' });
    const { conversationId } = await rig.awaitTurn(key, (turn) => turn.partial && turn.conversationId);
    await rig.restartBrowser();
    await expect.poll(() => rig.tabOn(conversationId)).toBeDefined();
    reply.finish('and after.');
    expect(await rig.end(key)).toMatchObject({ conversationId, answer: { markdown: 'Before, and after.' } });
    expect(rig.site.requests).toHaveLength(1);
  });
});
