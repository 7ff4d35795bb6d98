import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturesDir, describeCaptures } from '../../support/captures.js';
import { useRig } from './rig.js';

describeCaptures("this autumn's recorded replies", () => {
  const rig = useRig();
  const show = (name) => rig.show(readFileSync(join(capturesDir, 'autumn', `${name}.html`), 'utf8'));
  const answersOf = async (name) => (await (await show(name)).read()).exchanges.map(({ answer }) => answer);

  test.for([
    [
      'shell-component-prose',
      [
        /^## Demo\n\nThis sentence contains \*\*bold\*\*, \*italic\*, ~~strike~~, `inline code` .*\[Example\]\(https.*\n\n> quoted\n> ?\n> twice$/,
        /^Before\n\n```json\n{"a": 1}\n```\n\n```bash\necho a\necho b\n```\n\nAfter$/,
        /^Two lists:\n\n- A\n- B\n+ {2}- B1\n\n1\. First\n2\. Second\n\nThat is all\.$/,
        /^\| Fruit \| Color \|\n.*\n\| Apple \| Red \|$/,
      ],
    ],
    ['2026-09-16-classic-component-reply', [/^READY$/]],
    ['2026-10-08-file-citations', [/^Blocking: two faults\.[\s\S]*file\. review review\n\nI verified .*$/]],
    [
      'shell-writing-block',
      [/^Here is a draft:\n\nSubject: Leave Request for Friday\n\nDear Manager,[\s\S]*Tone: formal\.$/],
    ],
  ])('%s is whole', async ([name, texts]) => {
    const answers = await answersOf(name);
    expect(answers.map(({ markdown, lossy }) => [markdown, lossy])).toEqual(
      texts.map((text) => [expect.stringMatching(text), undefined]),
    );
  });

  test('a citation that hides a source says so, and the upload is named', async () => {
    const tab = await show('2026-10-07-cited-answer');
    expect((await tab.last()).answer).toMatchObject({
      markdown: expect.stringContaining('[OpenAI Developers](https://developers.openai.com/codex/skills/)'),
      lossy: 'a citation shows only its first source',
    });
    expect(await tab.run(() => page.lastExchange().uploads())).toEqual(['review.md']);
  });
});
