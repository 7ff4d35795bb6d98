import { randomBytes } from 'node:crypto';
import { extname } from 'node:path';
import { handleImage } from '../files.js';
import { breakConnection, type Call, replyJson } from '../http.js';
import { refuse } from '../refusals.js';
import { origin, type StoredFile } from '../store.js';

const mimeTypes: Record<string, string> = {
  '.png': 'image/png',
  '.txt': 'text/plain',
  '.csv': 'text/csv',
  '.json': 'application/json',
  '.pdf': 'application/pdf',
  '.zip': 'application/zip',
};
const mimeTypeOf = ({ name }: StoredFile) => mimeTypes[extname(name)] ?? 'application/octet-stream';

async function replyAddress(call: Call, file: StoredFile | undefined): Promise<unknown> {
  const { state, settings } = call;
  await state.gates.pass('download', settings);
  if (settings.downloadFault === 'serverError') return refuse(call, 500, 'Internal server error');
  if (!file) return replyJson(call, { status: 'error', error_code: 'file_not_found' });
  if (file.expired || settings.downloadFault === 'expired')
    return replyJson(call, { status: 'error', error_code: 'ace_pod_expired' });
  const sig = `secret-signature-${randomBytes(16).toString('hex')}`;
  const query = new URLSearchParams({ id: file.id, ...(file.path && { fn: file.name }), ts: String(Date.now()), sig });
  const download_url = `${settings.signedAddresses === 'absolute' ? origin : ''}/backend-api/estuary/content?${query}`;
  state.signatures.set(sig, file);
  state.signedAddresses.push(download_url);
  const details = settings.downloadDetails
    ? { file_name: file.name, file_size_bytes: file.bytes.length, mime_type: mimeTypeOf(file) }
    : { file_name: null, file_size_bytes: null, mime_type: null };
  return replyJson(call, { status: 'success', download_url, ...details });
}

export function handleFileAddress(call: Call): Promise<unknown> {
  const conversation = call.state.store.find(call.url.searchParams.get('conversation_id') ?? '', call.account);
  return replyAddress(
    call,
    conversation?.files.find(({ id }) => id === call.id),
  );
}

export function handleSandboxAddress(call: Call): Promise<unknown> {
  const query = call.url.searchParams;
  const files = call.state.store.find(call.id, call.account)?.files;
  return replyAddress(
    call,
    files?.findLast(
      ({ messageId, path }) => messageId === query.get('message_id') && path === query.get('sandbox_path'),
    ),
  );
}

/** A signed address needs no token. */
export async function handleContent(call: Call): Promise<unknown> {
  const { state, settings, url, response } = call;
  const id = url.searchParams.get('id');
  const isStored = [...state.store.conversations.values()].some(({ files }) => files.some((file) => file.id === id));
  if (!isStored && !url.searchParams.has('sig')) return handleImage(call);
  const file = state.signatures.get(url.searchParams.get('sig') ?? '');
  if (file?.id !== id || file.expired) return refuse(call, 403, 'Invalid signature or expired URL');
  response.writeHead(200, {
    'content-type': mimeTypeOf(file),
    'content-length': file.bytes.length,
    'content-disposition': file.path ? `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}` : 'inline',
  });
  const half = file.bytes.length >> 1;
  await new Promise((resolve) => response.write(file.bytes.subarray(0, half), resolve));
  await state.gates.pass('fileBytes', settings);
  return settings.downloadFault === 'cut' ? breakConnection(call) : response.end(file.bytes.subarray(half));
}
