import { randomBytes } from 'node:crypto';
import type { Conversation, StoredFile } from '../store.js';
import type { AnswerWriter } from '../turns/answer-writer.js';
import type { Generation } from '../turns/generation.js';

export function storeFile(conversation: Conversation, fields: Omit<StoredFile, 'id' | 'expired'>): StoredFile {
  const file = { ...fields, id: `file_${randomBytes(16).toString('hex')}`, expired: false };
  conversation.files.push(file);
  return file;
}

const encodePath = (path: string) =>
  encodeURI(path).replace(/[()#?]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);

export function linkFile(
  writer: AnswerWriter,
  { conversation }: Generation,
  plan: { name: string; bytes: Buffer; label: string; card: boolean },
): void {
  const { id: messageId, metadata } = writer.message;
  const path = `/mnt/data/${plan.name}`;
  const name = path.slice(path.lastIndexOf('/') + 1);
  storeFile(conversation, { name, bytes: plan.bytes, messageId, path });
  const linked = { conversationId: conversation.id, path, name, card: plan.card };
  writer.addMetadata({ simulator_files: [...(metadata.simulator_files ?? []), linked] });
  writer.write(`[${plan.label.replace(/[[\]\\]/g, '\\$&')}](sandbox:${encodePath(path)})`);
}
