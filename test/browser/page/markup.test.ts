import { expect, test } from 'vitest';
import { answerUnit, classicTurn, ROW, shellTurn } from './fixtures.js';
import { useRig } from './rig.js';

const rig = useRig();

test.for([
  ['<p>a*b*c, _x_, [1](2) and \\*</p>', 'a\\*b\\*c, \\_x\\_, [1\\](2) and \\\\\\*'],
  ['<p># no heading</p><p>1. no list</p>', '\\# no heading\n\n1\\. no list'],
  ['<p><b>Key</b>- C:\\dir, __init and &lt;b&gt;</p>', '**Key**- C:\\dir, __init and <b>'],
  ['<p>soft\nbreak<br>hard</p>', 'soft\nbreak  \nhard'],
  ['<ul><li><input type="checkbox" checked> done</li></ul>', '- [x] done'],
  ['<ol><li><p>a</p><pre><code>b\n c\n</code></pre></li></ol>', '1. a\n\n   ```\n   b\n    c\n   ```'],
  ['<pre><code class="language-md">```\nx\n```</code></pre>', '````md\n```\nx\n```\n````'],
  ['<p><code>a`b</code> <a href="https://a.test/x_y_">https://a.test/x_y_</a></p>', '``a`b`` https://a.test/x_y_'],
  ['<table><tr><td>a</td><td></td></tr><tr><td></td><td></td></tr></table>', '| a |  |\n| --- | --- |\n|  |  |'],
])('%s is converted', async ([html, markdown]) => {
  const tab = await rig.show(shellTurn(answerUnit(html) + ROW));
  expect(await tab.last()).toMatchObject({ prompt: { text: 'run `ls`' }, answer: { markdown, messageId: 'a1' } });
});

test.for([
  ["only the user's action row", shellTurn(answerUnit('a')), 'unclear'],
  ['text that is still animated', shellTurn(answerUnit('<p data-markdown-animated>a</p>') + ROW), 'running'],
  [
    'a notice that is not final',
    shellTurn('<aside role="alert">Thinking a bit more</aside>', 'in_progress'),
    'running',
  ],
  [
    'an alert for screen readers',
    shellTurn(`${answerUnit('a')}<aside role="alert" class="sr-only">x</aside>${ROW}`),
    'done',
  ],
  [
    'an error after some text',
    shellTurn(`${answerUnit('a')}<aside role="alert">?<button>?</button></aside>${ROW}`),
    'failed',
  ],
  ['stopped thinking', shellTurn(`<div class="group/activity-header">Stopped thinking</div>${ROW}`), 'stopped'],
])('the status with %s', async ([, html, status]) => {
  expect((await (await rig.show(html)).last()).status).toBe(status);
});

test("a message's login link, dialog, form and editor are not the page's", async () => {
  const decoys = `<a href="/auth/login">in</a><div role="dialog">Too many requests</div>
    <form><div class="ProseMirror" contenteditable="true" data-composer-markdown>x</div></form>`;
  const { blocker, draft } = await (await rig.show(shellTurn(answerUnit(decoys) + ROW))).read();
  expect([blocker, draft]).toEqual([undefined, undefined]);
});

test('a Classic reply is not paired across unmounted turns or after a finished one', async () => {
  const gap = '<div data-turn-id-container="x" data-is-intersecting="false"></div>';
  const replies = ['a2', 'a3', 'a4'].map((id) => classicTurn('assistant', id));
  const tab = await rig.show(
    [classicTurn('user', 'u1'), gap, replies[0], classicTurn('user', 'u3'), ...replies.slice(1)].join(''),
  );
  const pairs = (await tab.read()).exchanges.map(({ id, answer }) => `${id ?? ''}:${answer?.markdown ?? ''}`);
  expect(pairs).toEqual(['u1:', ':a2', 'u3:a3', ':a4']);
});

test('the mode switch is found through wrappers', async () => {
  const toggle = (isOn) => `<span><button aria-pressed="${isOn}">?</button></span>`;
  const tab = await rig.show(
    `<form data-chatgpt-composer><div role="group">${toggle(false)}${toggle(true)}</div></form>`,
  );
  expect(await tab.run(() => page.mode())).toBe('work');
});

test('a capture keeps structure and nothing personal', async () => {
  const tab = await rig.show(
    '<p class="a b-1234abcd-5678" data-user="ann" title="Ann" data-testid="row">Ann<script>token</script></p>',
  );
  expect((await tab.run(() => page.capture())).replace(/\n */g, '')).toBe(
    '<body><p class="a" data-user="" title="" data-testid="row">…<script></script></p></body>',
  );
});

test('a change of address is reported, and a page without a body is blank', async () => {
  const tab = await rig.show('');
  await tab.run(
    () =>
      new Promise((resolve) => {
        page.onChange(resolve).skipMutations();
        history.replaceState(null, '', '/c/abc');
      }),
  );
  await tab.run(() => document.body.remove());
  expect(await tab.read()).toEqual({ hasStop: false, exchanges: [] });
  expect(await tab.run(() => [page.isBlank(), page.capture(), page.pageText()])).toEqual([true, '', '']);
});

test('the signed-out layout is read, and offers no composer', async () => {
  const tab = await rig.show(`<ol data-conversation-transcript>
    <li data-message-role="user"><div data-user-message-bubble><p>p</p></div></li>
    <li data-message-role="assistant" data-message-complete><div data-assistant-markdown-root>a</div></li></ol>
    <form><textarea id="mobile-composer-prompt"></textarea></form>`);
  const { exchanges, ...state } = await tab.read();
  expect(state).toEqual({ layout: 'lite', blocker: 'signed_out', hasStop: false });
  expect(exchanges).toMatchObject([{ prompt: { text: 'p' }, status: 'done', answer: { markdown: 'a' } }]);
});
