// What a turn can wait for after its stream has ended, apart from research.

import { type Fields, fields, text } from '../../json.js';
import {
  type Certainty,
  imageStageOf,
  imagesOf,
  isAnswer,
  isHidden,
  type Message,
  metadataOf,
  roleOf,
} from './message.js';

/** The kind of request that an app puts to the person. */
export function requestOf(message?: Message): string {
  const { jit_plugin_data, elicitation_metadata } = metadataOf(message);
  const kindIn = (data: unknown): string => text(fields(fields(data).from_server).type);
  return kindIn(jit_plugin_data) || kindIn(fields(elicitation_metadata).plugin_data);
}

/** The person's answer to a request, which the page sends as a tool's message. */
export const decisionOf = (message?: Message) => fields(fields(metadataOf(message).jit_plugin_data).from_client);

export const asksPerson = (message?: Message): boolean => /^confirm_action$|auth_required$/.test(requestOf(message));

export const newestOf = (reply: Message[]): Message | undefined =>
  reply.findLast((message) => roleOf(message) !== 'system' && roleOf(message) !== 'user');

export function awaitsApproval(reply: Message[]): boolean {
  const newest = newestOf(reply);
  return asksPerson(newest) && !decisionOf(newest).type;
}

export function isImageTask(message: Message): boolean {
  const { image_gen_async, image_gen_multi_stream, image_gen_task_id } = metadataOf(message);
  return (
    !!(image_gen_async || image_gen_multi_stream || image_gen_task_id || imageStageOf(message) === 'intermediate') &&
    roleOf(message) === 'tool'
  );
}

/** How many of the images that are made in the background have yet to come. */
export function missingImages(reply: Message[]): number {
  const tasks = reply.filter(isImageTask);
  const named = new Set(tasks.map((task) => metadataOf(task).image_gen_task_id).filter(Boolean));
  return tasks.length > 0 ? Math.max(1, named.size) - new Set(reply.flatMap(imagesOf)).size : 0;
}

export function awaitsImage(reply: Message[], certainty: Certainty): boolean {
  const tasks = reply.filter(isImageTask);
  if (tasks.length === 0) return false;
  const hasEnded = (one: Message): unknown =>
    metadataOf(one).is_error || one.endsTask || (certainty !== 'none' && imageStageOf(one) === 'final');
  const failures = reply.filter((one) => hasEnded(one) && !isHidden(one) && imagesOf(one).length === 0);
  if (missingImages(reply) > failures.length) return true;
  const images = reply.filter((message) => imagesOf(message).length > 0);
  const lastDraft = reply.findLastIndex((message) => isImageTask(message) && imageStageOf(message) === 'intermediate');
  if (lastDraft >= 0 && ![...images, ...failures].some((message) => reply.indexOf(message) > lastDraft)) return true;
  if (certainty !== 'none') return false;
  // Without the server's word that the work is over, more images may follow.
  const mayBeSeveral = lastDraft >= 0 || tasks.some((task) => metadataOf(task).image_gen_multi_stream);
  return mayBeSeveral || images.some((message) => imageStageOf(message) !== 'final');
}

/** Gives the function that lists a message's id with those of its ancestors in the reply. */
export function descentIn(reply: Message[]): (message?: Message) => Set<unknown> {
  const parents = new Map(reply.map((message) => [message.id, metadataOf(message).parent_id]));
  return (message) => {
    const line = new Set([message?.id]);
    for (const id of line) if (parents.get(id)) line.add(parents.get(id));
    return line;
  };
}

export const endsTurn = (message: Message): boolean => isAnswer(message) && message.end_turn === true;

/** Two messages that each end the turn are rivals if their lines of descent part before the first. */
export function hasRivals(reply: Message[]): boolean {
  const [first, second] = reply.filter(endsTurn);
  if (!second) return false;
  const lineOf = descentIn(reply);
  const [firstLine, secondLine] = [lineOf(first), lineOf(second)];
  return !secondLine.has(first?.id) && [...secondLine].some((id) => firstLine.has(id));
}

/** The message that a choice between two answers names. No recording shows the field, so it is known by its name. */
export function chosenIn(choice: Fields): string {
  const named = Object.entries(choice).find(([key]) => /^(selected|chosen|preferred|current).*(_id|_node)$/.test(key));
  return text(named?.[1] ?? choice.message_id);
}
