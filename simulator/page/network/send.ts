import type { Hint } from '../../hints.js';
import { type FileReference, type ImagePart, type Message, makeMessage, type SendBody, textOf } from '../../wire.js';
import type { Chat } from '../chat.js';
import { pillText } from '../composer/pill.js';
import { changeExchange, createExchange, type Exchange } from '../exchange.js';
import { waitingCard } from '../features/approval.js';
import { api, isClassic, isGated, isLite, logPress, pass, settings, showDialog } from '../runtime.js';
import type { TurnFollower } from './follow-turn.js';

let ahead: Promise<void> | undefined;

async function preflight(): Promise<void> {
  for (const path of ['sentinel/chat-requirements/prepare', 'sentinel/chat-requirements/finalize'])
    await (await api(path, {})).text();
  // The ids in this request are not those of the send.
  const body = { action: 'next', parent_message_id: crypto.randomUUID(), partial_query: { id: crypto.randomUUID() } };
  await (await api('f/conversation/prepare', body)).text();
}

export function prepareAhead(): void {
  if (settings.preflight === 'ahead') ahead = preflight();
}

function hintMetadata(text: string, hints: Hint[]): Message['metadata'] {
  const custom_symbol_offsets = hints.map((hint) => {
    const startIndex = text.indexOf(pillText(hint));
    return { id: hint.hint, symbol: 'ecosystemMention', startIndex, endIndex: startIndex + pillText(hint).length };
  });
  return {
    system_hints: hints.map(({ hint }) => hint),
    ...(isClassic && { serialization_metadata: { custom_symbol_offsets } }),
  };
}

function makePrompt(text: string, attachments: FileReference[], hints: Hint[]): Message {
  const images = attachments
    .filter(({ mime_type }) => mime_type.startsWith('image/'))
    .map(
      ({ id, size }): ImagePart => ({
        content_type: 'image_asset_pointer',
        asset_pointer: `sediment://${id}`,
        size_bytes: size,
      }),
    );
  return makeMessage(crypto.randomUUID(), 'user', {
    content: { content_type: images.length > 0 ? 'multimodal_text' : 'text', parts: [...images, text] },
    metadata: { ...(attachments.length > 0 && { attachments }), ...(hints.length > 0 && hintMetadata(text, hints)) },
  });
}

const chosen = (): Pick<SendBody, 'model' | 'thinking_effort'> => ({
  model: settings.model,
  thinking_effort: settings.effort === 'none' ? undefined : settings.effort,
});

function makeBody(chat: Chat, exchange: Exchange): SendBody {
  const previous = chat.exchanges[chat.exchanges.indexOf(exchange) - 1];
  return {
    action: 'next',
    messages: [exchange.prompt],
    conversation_id: chat.id,
    parent_message_id: previous ? ([...previous.replies.keys()].at(-1) ?? previous.prompt.id) : 'client-created-root',
    ...chosen(),
    gizmo_id: chat.projectId,
    conversation_origin: settings.mode === 'work' && !chat.id ? 'tpp' : undefined,
    system_hints: exchange.prompt.metadata.system_hints ?? [],
    is_do_not_remember: chat.temporary,
    ...(chat.temporary && { history_and_training_disabled: true }),
    ...(chat.temporary && !chat.id && { temporary_chat_requests_personalization: false }),
    supported_encodings: ['v1'],
    client_prepare_state: 'success',
  };
}

async function showRefusal(chat: Chat, follower: TurnFollower, response: Response): Promise<void> {
  const body = await response.text();
  if (response.status === 413) chat.banner = 'tooLong';
  else if (body.includes('model_cap_exceeded')) chat.banner = 'usageCap';
  else if (response.status === 429) showDialog('rateLimit');
  const { exchange } = follower;
  follower.end('failed', 'Something went wrong');
  if (settings.refusedPrompt === 'threadVanishes')
    for (const each of chat.exchanges) changeExchange(each, { mounted: false });
  if (settings.refusedPrompt !== 'returnsToEditor') return;
  chat.exchanges = chat.exchanges.filter((other) => other !== exchange);
  chat.onPromptReturned(textOf(exchange.prompt));
}

async function post(chat: Chat, exchange: Exchange): Promise<void> {
  const body = makeBody(chat, exchange);
  chat.banner = undefined;
  await chat.run(exchange, async (follower) => {
    if (isLite) return follower.requestLines(body);
    await (ahead ?? preflight());
    // When the site reads its picker is not known, so this takes the latest moment.
    const refusal = await follower.request('f/conversation', { ...body, ...chosen() });
    await (refusal ? showRefusal(chat, follower, refusal) : follower.follow());
  });
  prepareAhead();
}

/** Shows the bubble and the provisional address first; neither means that anything was sent. */
export async function send(chat: Chat, text: string, attachments: FileReference[], hints: Hint[] = []): Promise<void> {
  const exchange = createExchange(makePrompt(text, attachments, hints), {
    pending: !isClassic,
    mounted: !isGated('turnMount'),
  });
  // An approval card goes once a prompt follows it.
  const previous = chat.exchanges.at(-1);
  if (previous && waitingCard(chat)) changeExchange(previous);
  chat.exchanges.push(exchange);
  if (!chat.id) chat.onRouteChange('firstSend');
  if (!exchange.mounted) void pass('turnMount').then(() => changeExchange(exchange, { mounted: true }));
  await (chat.running ? steer(chat, chat.running, exchange) : post(chat, exchange));
}

async function steer(chat: Chat, { signal, exchange: running }: TurnFollower, exchange: Exchange): Promise<void> {
  const task = { async_task_id: running.prompt.id, steer_turn_action: 'continue' };
  const response = await api('f/steer_turn', { ...makeBody(chat, exchange), ...task });
  const body = await response.text();
  if (!body.includes('"rejected"'))
    return changeExchange(exchange, { pending: false, ...(!response.ok && { state: 'failed' }) });
  if (settings.lateSteer === 'dropped') return changeExchange(exchange, { state: 'failed' });
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
  await post(chat, exchange);
}

/** Posts the same message again, whether or not the server has it. */
export function retry(chat: Chat, exchange: Exchange, kind: 'retry' | 'regenerate' = 'retry'): void {
  logPress(kind);
  if (chat.running) return;
  exchange.replies.clear();
  void post(chat, exchange);
}
