import assert from 'node:assert/strict';
import { Traffic } from '../../extension/witness/decoder/traffic.js';
import { WitnessUpdate } from '../../shared/wire/witness.js';
import * as wire from '../unit/stream/wire.js';

const { answer, call, image, message, prompt, tool } = wire;
const IDS = ['U', 'V', 'W', 'A', 'B', 'K', 'Q'];

function messageOf({ pick, text, mangle, below }) {
  const cite = '\ue200cite\ue202turn0search0\ue201';
  const source = { title: text(), url: 'https://example.com/a', refs: ['turn0search0'] };
  const state = () => ({
    status: pick(['researching', 'completed', 'failed']),
    plan: { steps: [{ text: 'Read' }] },
    report_message: answer(text()),
  });
  const made = pick([
    () =>
      message('', 'user', text(), {
        metadata: { serialization_metadata: { custom_symbol_offsets: [{ startIndex: 0, endIndex: 2 }] } },
      }),
    () => prompt(),
    () => wire.unfinished(text()),
    () =>
      answer(text(), {
        model_dil_v2: { fallbackMarkdown: text() },
        finish_details: { type: pick(['stop', 'interrupted']) },
      }),
    () =>
      answer(text() + cite, { content_references: [{ matched_text: cite, alt: text(), items: pick([[], [source]]) }] }),
    () =>
      answer(`【1†a】${text()}`, {
        citations: [{ start_ix: 0, metadata: source }],
        message_type: pick(['next', 'variant']),
      }),
    () => call('', 'canmore.create_textdoc', mangle({ name: 'a', type: 'code/js', content: text() })),
    () =>
      call(
        '',
        'canmore.update_textdoc',
        mangle({ updates: [{ pattern: pick(['.*', '.*a.*b.*c', text()]), replacement: text(), multiple: true }] }),
      ),
    () => tool('', { canvas: { textdoc_id: 'D', version: 1, from_version: 1 } }),
    () =>
      tool('', {
        chatgpt_sdk: {
          attribution_id: 'deep_research',
          widget_state: JSON.stringify(mangle(state())),
          tool_response_metadata: { websocket_url: 'SECRET' },
        },
      }),
    () =>
      tool('', {
        jit_plugin_data: pick([
          { from_server: { type: 'confirm_action' } },
          { from_client: { type: 'deny', target_message_id: 'K' } },
        ]),
      }),
    () => image('', 'file', { image_gen_task_id: pick(IDS), ghostrider: { status: pick(['intermediate', 'final']) } }),
  ])();
  const id = made.author.role === 'user' ? IDS[below(3)] : IDS[3 + below(4)];
  const metadata = { ...made.metadata, parent_id: pick(IDS), turn_exchange_id: pick(['T-U', 'T-U', 'T-V', undefined]) };
  return mangle({ ...made, id, metadata }, 80);
}

function eventsOf(random) {
  const { pick, text, mangle, below, some } = random;
  const paths = ['', '/message', '/message/content/parts', '/message/metadata', '/message/status', wire.TEXT];
  const operations = ['add', 'replace', 'remove', 'append', 'truncate', 'patch'];
  const one = () =>
    pick([
      () => wire.add(below(3), messageOf(random)),
      () => wire.add(below(3), messageOf(random)),
      () => wire.event({ input_message: messageOf(random) }),
      () => wire.append(text()),
      () => wire.finish(below(3)),
      () => wire.delta({ c: below(3), p: pick(paths), o: pick(operations), v: mangle(1, 2) }),
      () => pick([wire.START, wire.HAND_OFF, wire.COMPLETE, text()]),
    ])();
  return [pick([wire.START, '']), ...some(12, one), pick([wire.END, ''])];
}

function loadOf(random) {
  const { pick, mangle, some, below } = random;
  const messages = some(10, () => messageOf(random));
  const mapping = Object.fromEntries(
    messages.map((one, at) => [at, { message: one, parent: `${below(9) ? at - 1 : at + 1}` }]),
  );
  const page_info = { has_previous_page: !below(2), start_cursor: 'c' };
  const body = pick([
    { messages, page_info },
    { mapping, current_node: `${messages.length - 1}` },
  ]);
  return mangle({ ...body, title: 'a', async_status: pick([null, null, 3, 7]) }, 200);
}

/** Sends one request through the witness, and gives it this response. */
function exchange(traffic, random, path, request, respond) {
  const url = new URL(`https://chatgpt.com/backend-api/${path}`);
  const { fail, json, stream } = bound(traffic.route(request ? 'POST' : 'GET', url)(JSON.stringify(request) ?? ''));
  if (!random.below(10)) return fail?.({ status: random.pick([0, 404, 429, 500]), body: random.text() });
  const connection = stream?.();
  if (!connection) return json?.(respond());
  for (const piece of random.cut(respond())) {
    connection.write(piece);
    check(traffic.report());
  }
  if (random.below(8)) connection.close();
}

const bound = (call) => Object.fromEntries(['fail', 'json', 'stream'].map((name) => [name, call[name]?.bind(call)]));

function check(update) {
  if (!update) return;
  const json = JSON.stringify(update);
  WitnessUpdate.parse(JSON.parse(json));
  assert(!json.includes('SECRET'), 'a secret left the page');
}

function stepsOf(traffic, random) {
  const { pick, mangle, some, below } = random;
  const send = (path, request, respond) => () => exchange(traffic, random, path, request, respond);
  const request = () =>
    wire.request('', {
      messages: [messageOf(random)],
      parent_message_id: pick(IDS),
      action: pick(['next', 'next', 'variant', 'continue']),
    });
  const stream = () => eventsOf(random).join('');
  const kinds = [
    'async-task-completed',
    'async-task-steering-message',
    'resolve-paragen',
    'set-conversation-async-status',
  ];
  const frames = (list) => traffic.frame(JSON.stringify(mangle(list, 200)), below(2));
  const row = () => ({ id: pick(IDS), title: 'a', update_time: pick([1, '2026-01-01']) });
  return {
    decoder: [
      send('f/conversation', wire.request(), stream),
      send('f/conversation', request(), stream),
      send('f/steer_turn', wire.request(IDS[below(3)]), () => pick(['{}', '{"status":"rejected"}', stream()])),
      send('f/conversation/resume', { conversation_id: 'C', offset: below(4) }, stream),
      send('stop_conversation', { conversation_id: 'C' }, () => mangle({ status: 'ok' })),
      () => frames(wire.items(...eventsOf(random))),
      () => frames([wire.update(pick(kinds), { message: messageOf(random), message_id: pick(IDS) })]),
    ],
    loads: [
      send('conversations/C', undefined, () => loadOf(random)),
      send('conversations/C', undefined, () => loadOf(random)),
      send('conversations/C/messages?before=c', undefined, () => loadOf(random)),
      send('conversations/batch', {}, () => some(3, () => ({ ...loadOf(random), id: `C${below(99)}` }))),
      send(pick(['conversations?offset=0', 'pins']), undefined, () => mangle({ items: some(5, row), total: 9 }, 10)),
      send('conversation/C/stream_status', undefined, () => ({
        status: pick(['COMPLETE', 'FAILURE', 'IS_STREAMING']),
      })),
    ],
  };
}

/** Each case is one document. The other target's steps come in now and then, since the two share its state. */
const target = (name) => () => ({
  run(random) {
    const traffic = new Traffic();
    for (let count = 1 + random.below(8); count > 0; count--) {
      const steps = stepsOf(traffic, random);
      random.pick(random.below(4) ? steps[name] : [...steps.decoder, ...steps.loads])();
      check(traffic.report());
    }
    check(traffic.report(true));
  },
});

export const decoder = target('decoder');
export const loads = target('loads');
