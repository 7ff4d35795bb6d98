import { expect, test } from 'vitest';
import { answerUnit, classicExchange, ROW, shellForm, shellTurn, userUnit } from './fixtures.js';
import { useRig } from './rig.js';

const rig = useRig();
const DONE = answerUnit('One moment.') + ROW;
const card = (state = '') =>
  `<div data-codex-approval-surface="true"><aside role="alert">Mail: usage limit reached?</aside>
    <button ${state}>No</button><button ${state} type="button" class="bg-composer-primary">Yes</button></div>`;
const buttons = (...labels) => labels.map((label) => `<button>${label}</button>`).join('');
const frame = (title) => `<div data-mcp-app-frame><iframe title="${title}"></iframe></div>`;
const MENTION = '<span data-prompt-link-href="app://connector_openai_deep_research">Recherche</span>';

test.for([
  ['a card in the turn', shellTurn(card() + DONE), ['unclear', 'approval', 'approval_needed']],
  ['a card in the composer', shellTurn(DONE) + shellForm(card()), ['unclear', 'approval', 'approval_needed']],
  ['an answered card', shellTurn(card('disabled') + DONE), ['done', null, null]],
  [
    'a card on a hidden page',
    `${shellTurn(DONE)}<div data-app-shell-active-page="false">${card()}</div>`,
    ['done', null, null],
  ],
  [
    "Classic's card",
    classicExchange({ inTurn: `<div data-testid="tool-approval-card">${buttons('Ja', 'Nein')}</div>` }),
    ['unclear', 'approval', 'approval_needed'],
  ],
  [
    "Classic's dialog",
    `${classicExchange()}<div role="dialog">Allow ChatGPT to use Mail?${buttons('Allow')}</div>`,
    ['unclear', 'approval', 'approval_needed'],
  ],
  ["Shell's choice", shellTurn(buttons('I prefer this option') + DONE), ['unclear', 'choice', 'answer_choice']],
  [
    'that choice in Portuguese',
    shellTurn(buttons('Opção 1', 'Opção 2', 'Prefiro esta', 'Pular') + DONE),
    ['unclear', 'choice', 'answer_choice'],
  ],
  [
    'an answer with such buttons',
    shellTurn(answerUnit(`<p>${buttons('I prefer this option')}</p>`) + ROW),
    ['done', null, null],
  ],
  [
    "Classic's research",
    classicExchange({ inTurn: '<iframe title="internal://deep-research"></iframe>' }),
    ['done', 'research', null],
  ],
  ["Shell's research", shellTurn(frame('Recherche') + DONE, 'complete', `${MENTION} Why?`), ['done', 'research', null]],
  [
    "an image's empty place",
    shellTurn(`<div data-testid="generated-image-gallery"></div>${DONE}`),
    ['done', 'image', null],
  ],
  ["another app's frame", shellTurn(frame('Maps') + DONE), ['done', null, null]],
])('%s', async ([, html, expected]) => {
  const tab = await rig.show(html);
  const seen = await tab.run(() => {
    const last = page.lastExchange();
    return [
      last.status(),
      last.pendingWork() ?? null,
      page.blocker()?.code ?? null,
      last.trouble() ?? null,
      !!page.stopButton(),
    ];
  });
  expect(seen).toEqual([...expected, null, false]);
});

test.for(['Trop de requêtes', '太多请求', '太多要求', 'リクエストが多すぎます', '요청이 너무 많습니다'])(
  'the dialog "%s" is a rate limit',
  async (title) => {
    const tab = await rig.show(`${shellTurn(DONE)}<div role="dialog"><h2>${title}</h2>${buttons('OK')}</div>`);
    expect((await tab.read()).blocker).toBe('rate_limit');
  },
);

test.for([
  ['<span data-prompt-link-href="chatgpt-system-hint://search">Web search</span> mark', 'mark'],
  [`mark ${MENTION}`, 'mark'],
  ['<span data-inline-selection-pill data-id="search">Search</span> mark', 'mark'],
  ['mark <span data-prompt-link-href="https://a.test">a.test</span>', 'mark a.test'],
])('the bubble %s holds the prompt "%s"', async ([html, text]) => {
  expect((await (await rig.show(shellTurn(DONE, 'complete', html))).last()).prompt.text).toBe(text);
});

test('a message that is added to a turn shares the answer that follows it', async () => {
  const steer = answerUnit('Before') + userUnit('Shorter!', 'u2');
  const { exchanges } = await (await rig.show(shellTurn(steer + answerUnit('After') + ROW))).read();
  expect(
    exchanges.map(({ id, prompt, status, answer }) => [id, prompt.text, status, answer.markdown, answer.lossy]),
  ).toEqual([
    ['u1', 'run `ls`', 'done', 'After', undefined],
    ['u2', 'Shorter!', 'done', 'After', undefined],
  ]);
  expect((await (await rig.show(shellTurn(steer + ROW))).last()).answer.lossy).toMatch(/no answer after/);
});

test('text in the editor that covers Stop does not end the turn', async () => {
  const tab = await rig.show(shellTurn(answerUnit('Half'), '') + shellForm('<button aria-label="Stop"></button>'));
  const statusWith = (draft) =>
    tab.run((draft) => {
      document.querySelector('form button')?.remove();
      document.querySelector('form p').textContent = draft;
      return page.lastExchange().status();
    }, draft);
  expect((await tab.last()).status).toBe('running');
  expect([await statusWith('Also'), await statusWith(''), await statusWith('Next')]).toEqual([
    'running',
    'unclear',
    'unclear',
  ]);
});

test('nor does a Send that is enabled with no text, as with a file or just after a send', async () => {
  const tab = await rig.show(shellTurn(answerUnit('Half'), '') + shellForm('<button aria-label="Stop"></button>'));
  const statusWith = (button) =>
    tab.run((button) => {
      document.querySelector('form button').outerHTML = button;
      return page.lastExchange().status();
    }, button);
  expect((await tab.last()).status).toBe('running');
  expect(await statusWith('<button type="submit">Send</button>')).toBe('running');
  expect(await statusWith('<button type="submit" disabled>Send</button>')).toBe('unclear');
});

test('the fingerprint needs both ids, follows each, and shows neither', async () => {
  const tab = await rig.show('');
  const prints = await tab.run(() =>
    [
      ['ann', 'team'],
      ['bob', 'team'],
      ['ann', 'home'],
      ['an', 'nteam'],
      ['ann', 'team'],
      ['ann', ''],
    ].map(([themeUserId, themeAccountId]) => {
      Object.assign(document.documentElement.dataset, { themeUserId, themeAccountId });
      return page.fingerprint() ?? 'none';
    }),
  );
  expect(prints.map((print) => prints.indexOf(print))).toEqual([0, 1, 2, 3, 0, 5]);
  expect(prints.join()).toMatch(/^([\da-f]{16},){5}none$/);
});
