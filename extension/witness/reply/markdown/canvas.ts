import { fields, parseJson, records, text } from '../../../json.js';
import type { Findings } from '../findings.js';
import { plainLabel } from '../findings.js';
import { contentOf, type Message, metadataOf, roleOf, textOf } from '../message.js';
import { edited } from './canvas-edit.js';
import { fenced } from './code.js';

interface Document {
  name: string;
  type: string;
  /** Absent once an edit could not be replayed. */
  content?: string;
  version: unknown;
  /** The last call that changed it. */
  call: Message;
}

export const isCanvasCall = (message: Message): boolean =>
  roleOf(message) === 'assistant' && /^canmore\.(create|update)_textdoc$/.test(text(message.recipient));
const isCanvasResult = (message: Message): boolean =>
  roleOf(message) === 'tool' && (!!metadataOf(message).canvas || /^canmore\b/.test(text(fields(message.author).name)));
export const isCanvasStep = (message: Message): boolean => isCanvasCall(message) || isCanvasResult(message);

function replay(steps: Message[]): Document[] {
  const documents = new Map<unknown, Document>();
  let lastId: unknown;
  for (const [index, call] of steps.entries()) {
    if (!isCanvasCall(call) || call.status === 'in_progress') continue;
    const next = steps[index + 1];
    const result = next && isCanvasResult(next) ? next : undefined;
    const canvas = fields(metadataOf(result).canvas);
    if (canvas.is_failure) continue;
    const request = fields(parseJson(textOf(call) || text(contentOf(call).text)));
    const isNew = call.recipient === 'canmore.create_textdoc';
    lastId = canvas.textdoc_id ?? (isNew ? call.id : lastId);
    const old = documents.get(lastId);
    // A version that no call made is the person's own edit, which is not on the wire.
    const isOurs = result && (canvas.from_version ?? old?.version) === old?.version;
    let content = isNew && typeof request.content === 'string' ? request.content : undefined;
    const updates = isNew ? [] : records(request.updates);
    if (updates.length > 0) content = updates.reduce(edited, isOurs ? old?.content : undefined);
    documents.set(lastId, {
      name: text(request.name ?? canvas.title ?? old?.name),
      type: text(request.type ?? canvas.textdoc_type ?? old?.type),
      content,
      version: canvas.version,
      call,
    });
  }
  return [...documents.values()];
}

/**
 * The documents that a reply makes or changes, as they stand at its end. Each is a message of text, filed under the
 * last call that changed it. `earlier` gives the canvas steps of the turns before.
 */
export function documentsOf(reply: Message[], earlier: () => Message[], findings?: Findings): Map<Message, Message> {
  const written = new Map<Message, Message>();
  if (!reply.some(isCanvasCall)) return written;
  const documents = replay([...earlier(), ...reply.filter(isCanvasStep)]).filter(({ call }) => reply.includes(call));
  for (const { name, type, content, call } of documents) {
    const [kind, language = ''] = type.split('/');
    if (content === undefined) {
      findings?.lack('A canvas document is left out: its text or an edit of it could not be read.');
      continue;
    }
    if (kind && kind !== 'document' && kind !== 'code') findings?.unread('canvas', type);
    const heading = documents.length > 1 && name ? `**${plainLabel(name)}**\n\n` : '';
    const parts = [heading + (kind === 'code' ? fenced(content, language) : content)];
    const { content_references } = metadataOf(call);
    written.set(call, { id: call.id, content: { parts }, metadata: { content_references } });
  }
  return written;
}
