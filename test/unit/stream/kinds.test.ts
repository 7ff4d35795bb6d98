import fc from 'fast-check';
import { expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { answer, call, image, message, prompt, request, tool } = wire;
const said = (text, metadata, rest) => answer(text, metadata, { end_turn: false, ...rest });

const KNOWN = [
  said('More.'),
  image('', 'file_1'),
  call('', 'web.run', { query: 'x' }),
  tool('', {}, { content: { content_type: 'tether_browsing_display', result: 'x' } }),
  message('', 'system', 'Context'),
  message('', 'assistant', 'Looking', { channel: 'commentary' }),
  message('', 'assistant', '', { content: { content_type: 'thoughts', thoughts: [{ summary: 'Hm' }] } }),
  said('', { is_visually_hidden_from_conversation: true }, { content: { content_type: 'unseen' } }),
];
const UNKNOWN = [
  (name) => message('', name, 'x'),
  (name) => said('x', {}, { channel: name }),
  (name) => said('', {}, { content: { content_type: name } }),
  (name) => tool('', {}, { content: { content_type: name } }),
  (name) => said('', {}, { content: { content_type: 'multimodal_text', parts: ['x', { content_type: name }] } }),
  (name) => tool('', {}, { content: { content_type: 'multimodal_text', parts: [{ content_type: name }] } }),
  (name) => said(`a \ue200${name}\ue202{}\ue201`),
  (name) => said(`a \ue200${name}\ue202cut`),
  (name) => said('x', { content_references: [{ type: 'client_defined_widget', category: name, data: { id: 1 } }] }),
  (name) => said(`<${name} a="b"/>`, { model_dil_v2: { fallbackMarkdown: 'x' } }),
  (name) => call('', `canmore.${name}`, {}),
  (name) => tool('', { chatgpt_sdk: { resource_name: name, widget_state: '{}' } }),
];
const ROUTES = [
  (site, reply) => site.play(request(), wire.replyOf(...reply)),
  (site, reply) => site.get('conversations/C', wire.load([prompt(), ...reply])),
  async (site, reply) => {
    await site.play(request(), wire.HAND_OFF, wire.DONE);
    site.socket()(...wire.items(wire.replyOf(...reply)));
  },
];

async function exchangeOf(route, messages) {
  const site = witnessedPage();
  await route(
    site,
    messages.map((one, index) => ({ ...one, id: `M${index}` })),
  );
  return site.exchanges()[0];
}

test('known kinds give a plain answer, and an unknown one anywhere among them is named', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...ROUTES),
      fc.array(fc.constantFrom(...KNOWN), { maxLength: 6 }),
      fc.constantFrom(...UNKNOWN),
      fc.stringMatching(/^new_[a-z]{1,12}$/),
      fc.nat(),
      async (route, known, unknown, name, place) => {
        const reply = [...known, answer('The end.')];
        const plain = await exchangeOf(route, reply);
        expect([plain.status, plain.answer.lossy]).toEqual(['done', undefined]);
        const at = place % (reply.length + 1);
        const marked = await exchangeOf(
          route,
          reply.toSpliced(at, 0, { ...unknown(name), end_turn: at === reply.length }),
        );
        expect(marked.answer.lossy).toContain(name);
      },
    ),
    { seed: 7, numRuns: 200 },
  ));

test('a reply that is nothing but an unknown kind ends lossy', async () => {
  const { answer: given } = await exchangeOf(ROUTES[0], [answer('', {}, { content: { content_type: 'hologram' } })]);
  expect(given).toMatchObject({ markdown: '', lossy: expect.stringContaining('hologram') });
});
