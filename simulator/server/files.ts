import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { type Call, readJson, reply, replyJson } from './http.js';
import { refuse } from './refusals.js';

const onePixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAAC0lEQVR42mNkYAAAAAYAAjCB0C8AAAAASUVORK5CYII=';

export async function handleCreateFile(call: Call): Promise<void> {
  const body = await readJson<{ file_name: string; mime_type: string }>(call);
  const id = `file_${randomBytes(16).toString('hex')}`;
  call.state.uploads.set(id, { name: body.file_name, mimeType: body.mime_type, bytes: Buffer.alloc(0) });
  replyJson(call, { status: 'success', file_id: id, upload_url: `/backend-api/files/${id}/raw` });
}

export async function handleUpload(call: Call): Promise<unknown> {
  const bytes = await buffer(call.request);
  await call.state.gates.pass('upload', call.settings);
  const upload = call.state.uploads.get(call.id);
  if (!upload || call.settings.uploadFails) return refuse(call, 500, 'Upload failed');
  const is_duplicate = [...call.state.uploads.values()].some((other) => other.bytes.equals(bytes));
  upload.bytes = bytes;
  return replyJson(call, { status: 'success', is_duplicate: is_duplicate && call.settings.remarksOnDuplicates }, 201);
}

export function handleImage(call: Call): void {
  reply(call, 200, 'image/png', Buffer.from(onePixel, 'base64'));
}
