import { type Fields, fields, list, records, text } from '../../json.js';

export type Message = Fields;

/**
 * What is known besides the messages: nothing, that the server is not at work on the conversation,
 * or that this turn is over.
 */
export type Certainty = 'none' | 'idle' | 'over';

export const MARKER_SIGN = /[\ue200-\ue204\ue206]/;

export const idOf = (message?: Message): string => text(message?.id);
export const metadataOf = (message?: Message): Fields => fields(message?.metadata);
export const roleOf = (message?: Message): unknown => fields(message?.author).role;
export const exchangeIdOf = (message?: Message): string => text(metadataOf(message).turn_exchange_id);
/** A regenerated or continued reply, which may name another exchange than its prompt does. */
export const isRedone = (message: Message): boolean =>
  /^(variant|continue)$/.test(text(metadataOf(message).message_type));
export const isFinished = (message: Message): boolean => message.status === 'finished_successfully';

export const contentOf = (message: Message): Fields => fields(message.content);
export const isHidden = (message: Message): unknown =>
  metadataOf(message).is_visually_hidden_from_conversation || metadataOf(message).is_message_fragment;
export const isSpoken = (message: Message): boolean =>
  roleOf(message) === 'assistant' && (message.recipient ?? 'all') === 'all' && !isHidden(message);

/** Custom instructions also have the user's role, but are hidden. */
export const isPrompt = (message: Message): boolean =>
  roleOf(message) === 'user' && !isHidden(message) && contentOf(message).content_type !== 'user_editable_context';

export const isAnswer = (message: Message): boolean =>
  isSpoken(message) &&
  (message.channel ?? 'final') === 'final' &&
  /^(multimodal_)?text$/.test(text(contentOf(message).content_type)) &&
  !metadataOf(message).is_thinking_preamble_message;

/** Commentary, a preamble or a reasoning summary. */
export const isThought = (message: Message): boolean => isSpoken(message) && !isAnswer(message);

/** `intermediate` for the draft of an image, `final` for the image. */
export const imageStageOf = (message: Message): unknown =>
  metadataOf(message).ghostrider_status === 'final'
    ? 'final'
    : (fields(metadataOf(message).ghostrider).status ?? metadataOf(message).ghostrider_status);

/** The pointers of its finished images. A query could be a signature, so it is left off. */
export const imagesOf = (message: Message): string[] =>
  ((roleOf(message) === 'tool' && !isHidden(message)) || isAnswer(message)) && imageStageOf(message) !== 'intermediate'
    ? records(contentOf(message).parts)
        .filter((part) => part.content_type === 'image_asset_pointer' && text(part.asset_pointer))
        .map((part) => text(text(part.asset_pointer).split('?')[0]))
    : [];

export const isVisibleReply = (message: Message): boolean => isAnswer(message) || imagesOf(message).length > 0;

/** Spoken words count too. Joined with `+`, which copies nothing, so asking for the length is cheap. */
export function textOf(message: Message): string {
  const { parts, thoughts, content } = contentOf(message);
  let whole = text(content);
  for (const part of list(parts)) whole += text(part) || text(fields(part).text);
  for (const thought of records(thoughts))
    for (const piece of [text(thought.summary), text(thought.content)])
      whole += whole && piece ? `\n\n${piece}` : piece;
  return whole;
}

/** The path at which an append lengthens `textOf` by just the appended text. */
export function growingPathOf(message: Message): string {
  const { parts, thoughts } = contentOf(message);
  return fields(list(thoughts).at(-1)).content
    ? `/message/content/thoughts/${list(thoughts).length - 1}/content`
    : `/message/content/parts/${list(parts).length - 1}`;
}

/** What stands between this message's text and the next's. A text cut at the length limit goes on mid-sentence. */
export const gapAfter = (message?: Message): string =>
  !message || fields(metadataOf(message).finish_details).type === 'max_tokens' ? '' : '\n\n';
