import { describe, expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { add, answer, call, END, image, load, message, pair, prompt, replyOf, request, START, tool, update } = wire;
const HIDDEN = { is_visually_hidden_from_conversation: true };

async function siteAfter(...reply) {
  const site = witnessedPage();
  await site.play(request(), replyOf(...reply));
  return site;
}

describe('research', () => {
  const plan = {
    steps: [
      { id: 's1', text: 'Read', status: 'completed' },
      { id: 's2', text: 'Write', status: 'in_progress' },
    ],
  };
  const cite = '\ue200cite\ue202turn1search0\ue201';
  const source = { title: 'Study', url: 'https://example.com/study' };
  const report_message = answer(
    `# Tides ${cite}`,
    { content_references: [{ matched_text: cite, items: [source] }] },
    { id: 'R' },
  );
  const reply = (state) => [
    call('K', 'api_tool.call_tool', { path: '/Deep Research App/x/start' }),
    tool('W', {
      chatgpt_sdk: {
        attribution_id: 'connector_openai_deep_research',
        widget_state: typeof state === 'string' ? state : JSON.stringify({ plan, ...state }),
        tool_response_metadata: { websocket_url: 'wss://example.com/SECRET' },
      },
    }),
    answer('On it.'),
  ];

  test('waits with its plan until a load has the report', async () => {
    const site = await siteAfter(...reply({ status: 'waiting_for_user_response_on_plan' }));
    await site.get('conversation/C/stream_status', { status: 'COMPLETE' });
    await site.get('conversations/C', load([prompt(), ...reply({ status: 'researching' })]));
    const toolUses = [
      { id: 's1', title: 'Read', isDone: true },
      { id: 's2', title: 'Write', isDone: false },
    ];
    expect(site.last()).toMatchObject({
      status: 'waiting',
      pendingWork: 'research',
      toolUses,
      partial: '',
      thoughts: 'On it.',
    });
    await site.get('conversations/C', load([prompt(), ...reply({ status: 'completed', report_message })]));
    expect(site.last().answer).toEqual({
      markdown: '# Tides [Study](https://example.com/study)',
      messageId: 'A',
      source: 'stream',
      tool: 'research',
      sources: [source],
    });
    expect(site.last().toolUses.map(({ isDone }) => isDone)).toEqual([true, true]);
    expect(site.page.crossed.join()).not.toContain('SECRET');
  });

  const LOSSY = { status: 'done', answer: { markdown: 'On it.', lossy: expect.stringContaining('report') } };
  test.for([
    [{ status: 'user_stopped' }, { status: 'stopped' }],
    [{ status: 'failed' }, { status: 'failed', trouble: { code: 'turn_failed' } }],
    [{ status: 'rate_limited' }, { status: 'failed', trouble: { code: 'rate_limit' } }],
    [{ status: 'pondering' }, { status: 'waiting', pendingWork: 'research' }],
    [{ status: 'completed' }, LOSSY],
    ['{"status":"compl', LOSSY],
  ])('that a load shows as %j, and later as complete', async ([state, expected]) => {
    const site = await siteAfter(...reply({ status: 'running' }));
    await site.get('conversations/C', load([prompt(), ...reply(state)]));
    expect(site.last()).toMatchObject(expected);
    await site.get('conversations/C', load([prompt(), ...reply({ status: 'completed', report_message })]));
    expect([site.last().answer.sources, site.last().answer.lossy]).toEqual([[source], undefined]);
  });

  test('that was asked for and not started is an ordinary answer that says so', async () => {
    const asked = request('U', {
      system_hints: ['plugin:connector_openai_deep_research'],
      thinking_effort: 'extended',
    });
    const exchange = await witnessedPage().play(asked, replyOf(answer('Which tides?')));
    expect(exchange.answer).toEqual({
      markdown: 'Which tides?',
      messageId: 'A',
      source: 'stream',
      toolIgnored: true,
      effort: 'extended',
    });
  });
});

describe('an approval', () => {
  const asked = [
    call('K', 'api_tool.call_tool', { path: '/Diary/link/add_event', args: { note: 'SECRET' } }),
    tool('Q', { jit_plugin_data: { from_server: { type: 'confirm_action' } } }, { end_turn: true }),
  ];
  const decision = (type) =>
    tool('D', { turn_exchange_id: 'T2', jit_plugin_data: { from_client: { type, target_message_id: 'K' } } });
  const decide = (type) => request('', { parent_message_id: 'Q', messages: [decision(type)] });
  const after = answer('Added.', { turn_exchange_id: 'T2' });
  const WAITING = {
    status: 'waiting',
    pendingWork: 'approval',
    toolUses: [{ id: 'K', title: 'Diary: add_event', isDone: false }],
  };

  test('is waited for, even on an open stream, and the continuation ends the same exchange', async () => {
    const site = witnessedPage();
    const stream = await site.open(request());
    await stream.write(START, ...asked.map((one, index) => add(index + 1, one)));
    expect(site.last()).toMatchObject(WAITING);
    await stream.write(END);
    await site.call('f/conversation', decide('allow'), new Response('', { status: 429 }));
    expect(site.last()).toMatchObject(WAITING);
    await site.play(decide('allow'), add(0, after), END);
    expect(site.view.sent()).toMatchObject([
      { userMessageId: 'U', answer: { markdown: 'Added.' }, toolUses: [{ isDone: true }] },
    ]);
    expect(site.page.crossed.join()).not.toContain('SECRET');
  });

  test('that is denied with no word after it stops the turn', async () => {
    expect((await (await siteAfter(...asked)).play(decide('deny'), END)).status).toBe('stopped');
  });

  test.for([
    ['unanswered', [], WAITING],
    ['answered', [decision('allow'), after], { answer: { markdown: 'Added.' } }],
    ['passed over', pair('V'), { status: 'failed' }],
    [
      'followed by a scheduled task',
      [message('S', 'user', 'Daily', { metadata: { ...HIDDEN, turn_exchange_id: 'T2' } }), after],
      WAITING,
    ],
  ])('that a load shows %s', async ([, rest, expected]) => {
    for (const site of [witnessedPage(), await siteAfter(...asked)]) {
      await site.get('conversations/C', load([prompt(), ...asked, ...rest]));
      expect(site.exchanges()[0]).toMatchObject(expected);
    }
  });
});

test.for([
  ['the socket', (site) => site.socket()(update('resolve-paragen', { selected_message_id: 'B' }))],
  [
    'a request',
    (site) => site.call('paragen_submission', { conversation_id: 'C', current_node_id: 'B' }, Response.json({})),
  ],
  ['a send with no prompt', (site) => site.play(request('', { parent_message_id: 'B', messages: [] }), END)],
  ['the next prompt', (site) => site.play(request('V', { parent_message_id: 'B' }), add(0, prompt('V')))],
])('a choice between two answers is made known by %s, and not by a load', async ([, choose]) => {
  const [one, two] = [answer('One', { parent_id: 'U' }), answer('Two', { parent_id: 'U' }, { id: 'B' })];
  const site = await siteAfter(one, two);
  await site.get('conversations/C', load([prompt(), one]));
  expect(site.last()).toMatchObject({ status: 'waiting', pendingWork: 'choice' });
  await choose(site);
  expect(site.exchanges()[0].answer).toMatchObject({ markdown: 'Two', messageId: 'B' });
});

describe('images', () => {
  const task = (name) => ({ image_gen_async: true, image_gen_task_id: name });
  const closing = answer('', HIDDEN);
  const refs = (exchange) => exchange.answer.artifacts.map(({ ref }) => ref.slice('sediment://'.length));
  const WAITING = { status: 'waiting', pendingWork: 'image' };

  test('that come after the stream are all waited for, without drafts or repeats', async () => {
    const site = await siteAfter(tool('I', task('a')), tool('J', task('b')), answer('Drawing.'));
    const receive = site.socket();
    for (const frame of [
      update('async-task-update-message', {
        message: image('I', 'draft', { ...task('a'), ghostrider: { status: 'intermediate' } }),
      }),
      update('async-task-completed', { message: image('I', 'one', task('a')) }),
      update('async-task-update-message', { message: image('H', 'one', HIDDEN) }),
    ]) {
      receive(frame);
      expect(site.last()).toMatchObject(WAITING);
    }
    receive(update('async-task-completed', { message: image('L', 'two', { ...task('b'), turn_exchange_id: 'T2' }) }));
    expect([refs(site.last()), site.last().answer.lossy]).toEqual([['one', 'two'], undefined]);
  });

  test('of one task end on the word that the work is over', async () => {
    const site = await siteAfter(tool('I', { image_gen_multi_stream: true }), closing);
    const receive = site.socket();
    for (const id of ['J', 'K']) receive(update('async-task-update-message', { message: image(id, id) }));
    expect(site.last()).toMatchObject(WAITING);
    receive(update('set-conversation-async-status', { conversation_async_status: 4 }));
    expect(refs(site.last())).toEqual(['J', 'K']);
  });

  test.for([
    [closing, { status: 'failed' }],
    [answer('Drawing.'), { answer: { lossy: expect.stringContaining('image') } }],
  ])('that never come are not a plain answer: %#', async ([last, expected]) => {
    const site = await siteAfter(tool('I', task('a')), last);
    site.socket()(update('async-task-completed', { message: tool('I', task('a')) }));
    expect(site.last()).toMatchObject(expected);
    await site.get('conversations/D', load([prompt(), tool('I', { ...task('a'), ghostrider_status: 'final' }), last]));
    expect(site.exchanges('D')[0]).toMatchObject(expected);
  });

  test('end from a load, behind a recap and a hidden empty message', async () => {
    const recap = message('R', 'assistant', '', { content: { content_type: 'reasoning_recap', content: 'Thought' } });
    const site = witnessedPage();
    await site.get('conversations/C', load([prompt(), tool('I', task('a')), recap, closing], { async_status: 7 }));
    expect(site.exchanges()[0]).toMatchObject(WAITING);
    await site.get('conversations/C', load([prompt(), image('I', 'one?sig=SECRET', task('a')), recap, closing]));
    expect(refs(site.exchanges()[0])).toEqual(['one']);
  });
});

describe.for([
  ['a system message', message('S', 'system', '', { metadata: { ...HIDDEN, turn_exchange_id: 'T-V' } })],
  ['other context', message('S', 'assistant', '', { metadata: { ...HIDDEN, turn_exchange_id: 'T-V' } })],
])('with %s ahead of it, the next prompt', ([, context]) => {
  const task = (name, turn_exchange_id) => ({ image_gen_async: true, image_gen_task_id: name, turn_exchange_id });
  const drawn = image('I', 'one', task('a', 'T-U'));
  const approved = [
    tool('Q', { jit_plugin_data: { from_server: { type: 'confirm_action' } } }),
    answer('Added.', { turn_exchange_id: 'T2' }),
  ];
  const contentsOf = (site) =>
    site
      .exchanges()
      .map(({ answer }) => answer && [answer.markdown, ...(answer.artifacts ?? []).map(({ ref }) => ref)]);

  test.for([
    ['a late image', [drawn], ['', 'sediment://one']],
    ['an approval', approved, ['Added.']],
  ])('does not continue a turn with %s', async ([, reply, expected]) => {
    const site = witnessedPage();
    await site.get('conversations/C', load([prompt(), ...reply, context, ...pair('V')]));
    expect(contentsOf(site)).toEqual([expected, ['V']]);
  });

  test('gets its own late image after a load', async () => {
    const site = witnessedPage();
    const messages = [...pair('U'), context, prompt('V'), tool('J', task('b', 'T-V'))];
    await site.get('conversations/C', load(messages, { async_status: 7 }));
    site.socket()(update('async-task-completed', { message: image('K', 'two', task('b', 'T-V')) }));
    expect(contentsOf(site)).toEqual([['U'], ['', 'sediment://two']]);
  });

  test('gets its own late image while the turn before waits for one', async () => {
    const site = await siteAfter(tool('I', task('a', 'T-U')));
    const receive = site.socket();
    receive(update('add-messages', { messages: [context, prompt('V'), tool('J', task('b', 'T-V'))] }));
    receive(update('async-task-completed', { message: image('K', 'two', task('b', 'T-V')) }));
    expect(contentsOf(site)).toEqual([undefined, ['', 'sediment://two']]);
  });
});
