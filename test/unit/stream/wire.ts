/** What the site puts on the wire, for conversation `C`. Prompt `U` opens exchange `T-U`. */

export const message = (id, role, text, { metadata, ...rest } = {}) => ({
  id,
  author: { role },
  content: { content_type: 'text', parts: [text] },
  status: 'finished_successfully',
  end_turn: null,
  recipient: 'all',
  channel: null,
  ...rest,
  metadata: { turn_exchange_id: 'T-U', ...metadata },
});
export const prompt = (id = 'U') => message(id, 'user', 'Hi', { metadata: { turn_exchange_id: `T-${id}` } });
export const answer = (text, metadata = {}, rest = {}) =>
  message('A', 'assistant', text, { channel: 'final', end_turn: true, metadata, ...rest });
export const unfinished = (text = '', metadata = {}, rest = {}) =>
  answer(text, metadata, { status: 'in_progress', end_turn: null, ...rest });
/** A prompt and its answer, whose text is the prompt's id. */
export const pair = (id) => [prompt(id), answer(id, { turn_exchange_id: `T-${id}` }, { id: `A-${id}` })];

export const request = (id = 'U', rest = {}) => ({
  action: 'next',
  conversation_id: 'C',
  messages: [{ ...prompt(id), metadata: {} }],
  ...rest,
});
export const load = (messages, rest = {}) => ({ messages, page_info: { has_previous_page: false }, ...rest });

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const delta = (data) => `event: delta\n${event(data)}`;
export const add = (c, added) =>
  delta({ c, p: '', o: 'add', v: { message: added, conversation_id: 'C', error: null } });
export const TEXT = '/message/content/parts/0';
export const append = (v, c) => delta({ c, p: TEXT, o: 'append', v });
export const finish = (c) =>
  delta({
    c,
    p: '',
    o: 'patch',
    v: [
      { p: '/message/status', o: 'replace', v: 'finished_successfully' },
      { p: '/message/end_turn', o: 'replace', v: true },
    ],
  });

export const ENCODING = 'event: delta_encoding\ndata: "v1"\n\n';
export const TOKEN = event({ type: 'resume_conversation_token', token: 'RESUME-SECRET', conversation_id: 'C' });
/** Three events. */
export const START = ENCODING + TOKEN + add(0, prompt());
export const COMPLETE = event({ type: 'message_stream_complete', conversation_id: 'C' });
export const DONE = 'data: [DONE]\n\n';
export const END = COMPLETE + DONE;
export const HAND_OFF = event({
  type: 'stream_handoff',
  conversation_id: 'C',
  turn_exchange_id: 'T-U',
  options: [{ type: 'subscribe_ws_topic', topic_id: 'K' }],
});
/** A whole stream whose reply is these messages. */
export const replyOf = (...messages) => START + messages.map((one, index) => add(index + 1, one)).join('') + END;

export const frame = (type, payload, topic_id = 'K') => ({
  type: 'message',
  topic_id,
  payload: { type, payload: { conversation_id: 'C', ...payload } },
});
export const topicFrame = (payload) => frame('conversation-turn-stream', { turn_id: 'T-U', ...payload });
/** Socket items, each the child of the one before. */
export const items = (...encoded) =>
  encoded.map((encoded_item, index) =>
    topicFrame({
      type: 'stream-item',
      stream_item_id: `i${index}`,
      parent_stream_item_id: index ? `i${index - 1}` : null,
      encoded_item,
    }),
  );

export const tool = (id, metadata = {}, rest = {}) => message(id, 'tool', '', { metadata, ...rest });
export const call = (id, recipient, input) =>
  message(id, 'assistant', '', { recipient, content: { content_type: 'code', text: JSON.stringify(input) } });
export const image = (id, file, metadata = {}) => {
  const parts = [{ content_type: 'image_asset_pointer', asset_pointer: `sediment://${file}` }];
  return tool(id, metadata, { content: { content_type: 'multimodal_text', parts } });
};
export const update = (update_type, update_content) => frame('conversation-update', { update_type, update_content });
