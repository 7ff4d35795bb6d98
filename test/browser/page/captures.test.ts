import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturesDir, describeCaptures } from '../../support/captures.js';
import { useRig } from './rig.js';

describeCaptures('recorded pages', () => {
  const rig = useRig();
  const folder = join(capturesDir, 'pages');
  const recorded = (name) => readFileSync(join(folder, `${name}.html`), 'utf8');
  const read = async (name) => (await rig.show(recorded(name))).read();
  const choose = (tab, choice) => tab.run(async (choice) => (await page.choose(choice)).refusal ?? 'chosen', choice);
  /** A recording has no script, so this closes its menu at a key and opens it again at a click on the trigger. */
  const animateMenu = (tab, css) =>
    tab.run((css) => {
      const menu = document.querySelector(css);
      document.body.addEventListener('keydown', () => menu.remove());
      document.querySelector('button').addEventListener('click', () => document.body.append(menu));
    }, css);

  test('a finished Shell exchange', async () => {
    const { exchanges, ...state } = await read('2026-09-shell-completed');
    expect(state).toEqual({
      layout: 'shell',
      hasStop: false,
      draft: '',
      conversationId: expect.stringMatching(/c0de$/),
    });
    expect(exchanges).toEqual([
      {
        id: expect.stringMatching(/^1{8}-/),
        prompt: { text: 'Reply with exactly: OK', isCut: false },
        status: 'done',
        hasReply: true,
        answer: { markdown: 'OK', source: 'page', messageId: expect.stringMatching(/^2{8}-\S+$/) },
      },
    ]);
  });

  test('progress prose is no answer, and a provisional id is no id', async () => {
    const tab = await rig.show(recorded('2026-09-shell-thinking'));
    const { exchanges, ...state } = await tab.read();
    expect(state).toEqual({ layout: 'shell', hasStop: true, draft: '' });
    expect(exchanges).toMatchObject([{ status: 'running', hasReply: true, prompt: { isCut: true } }]);
    expect(exchanges[0].answer).toBeUndefined();
    expect(exchanges[0].prompt.text).toMatch(/^## Task[\s\S]*documentation\.$/);
    expect(await tab.run(() => page.activityText())).toMatch(/^Thinking\n/);
  });

  test("October's Stop button", async () => {
    expect(await read('2026-10-shell-stop-button')).toEqual({ layout: 'shell', hasStop: true, exchanges: [] });
  });

  test('a Classic turn, unfinished and then finished', async () => {
    const [streaming] = (await read('2026-07-turn-reasoning-streaming')).exchanges;
    expect(streaming.status).toBe('running');
    expect(streaming.answer.markdown).toMatch(/console\.l\n```$/);
    expect(streaming.answer.lossy).toBeUndefined();
    const [final] = (await read('2026-07-turn-reasoning-final')).exchanges;
    expect(final.status).toBe('done');
    expect(final.answer.markdown).toMatch(/^\w+_BEGIN\n\n\d+\n\n```javascript\nlet .*\n[\s\S]*\);\n```\n\n\w+_FINISH$/);
    expect(final.answer.lossy).toBeUndefined();
  });

  test('a collapsed Classic prompt, with code, a table and TeX', async () => {
    const { exchanges, ...state } = await read('2026-05-thread-collapsed-user-table-code');
    expect(state).toEqual({ layout: 'classic', hasStop: false, draft: '' });
    expect(exchanges).toMatchObject([{ status: 'done', prompt: { isCut: true }, answer: { model: 'gpt-5-5' } }]);
    const { markdown, lossy } = exchanges[0].answer;
    expect(markdown).toMatch(/\*\*bold text\*\*, \*italic text\*, and a link to \[example\.com\]\(https:/);
    expect(markdown).toMatch(/\n```elixir\ndefmodule .*\n {2}def .*\n {4}IO.*\n {2}end\nend\n\nHello.*\n```\n/);
    expect(markdown).toMatch(/\n\n\| Country (\| [^|]+){4}\|\n\| --- (\| ---: ){4}\|\n(\|.*\|\n){6}\n/);
    expect(markdown).toMatch(/\n\\\(e\^\{i\\pi\}\+1=0\\\)$/);
    expect(lossy).toBeUndefined();
  });

  test('a CodeMirror block, and a disabled Send', async () => {
    const { exchanges, ...state } = await read('2026-03-thread-code');
    expect(state).toEqual({ layout: 'classic', hasStop: false, draft: '', sendEnabled: false });
    expect(exchanges).toMatchObject([{ status: 'done', prompt: { isCut: false } }]);
    expect(exchanges[0].answer.lossy).toBeUndefined();
    expect(exchanges[0].answer.markdown).toMatch(/:\n\n```python\nprint\(.*\)\n```$/);
  });

  test("Classic's button for a file", async () => {
    const row = '<button data-testid="copy-turn-action-button"></button>';
    const tab = await rig.show(
      `<section data-turn="assistant">${recorded('2026-07-file-link-button')}${row}</section>`,
    );
    expect((await tab.last()).answer).toMatchObject({
      markdown: expect.stringMatching(/ZIP\n\nChangelog: added `result\.txt`/),
      lossy: expect.stringMatching(/no address/),
      artifacts: [{ kind: 'file' }],
    });
  });

  test('the Portuguese Shell menu', async () => {
    const tab = await rig.show(
      `<form data-chatgpt-composer><button type="button" data-codex-intelligence-trigger></button></form>${recorded('2026-11-shell-model-picker-pt')}`,
    );
    await animateMenu(tab, '#picker');
    expect((await choose(tab, { model: '7' })).message).toMatch(/: 6\.2, 6, GPT-5\.6 Sol\.$/);
  });

  test.for([
    [{ model: 'gpt-5-6' }, /^chosen$/],
    [{ effort: 'extended' }, /^chosen$/],
    [{ model: 'GPT-5' }, /: GPT-5\.6 Sol, GPT-5\.5, GPT-5\.4, GPT-5\.3, o3\.$/],
    [{ effort: 'pro' }, /: Instant, \p{L}+, \p{L}+\.$/u],
  ])('the Russian Classic menu, asked for %j', async ([choice, outcome]) => {
    const tab = await rig.show(
      `<button id="prompt-textarea" data-testid="model-switcher-dropdown-button"></button><aside>${recorded('2026-07-picker-ru')}</aside>`,
    );
    await animateMenu(tab, 'aside');
    const result = await choose(tab, choice);
    expect(result.message ?? result).toMatch(outcome);
  });

  test('a capture keeps no text or id of any of them', async () => {
    for (const file of readdirSync(folder)) {
      const tab = await rig.show(readFileSync(join(folder, file), 'utf8'));
      const capture = await tab.run(() => page.capture());
      expect(capture.replace(/<[^\n]*>|[\s…]/g, '')).toBe('');
      expect(capture).not.toMatch(/[\da-f]{8}|https?:|aria-label="[^"]/);
    }
  });
});
