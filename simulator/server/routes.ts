import type { GateName } from '../settings.js';
import { callHeader, gatesHeader, litePath, type PressKind } from '../wire.js';
import { handleContent, handleFileAddress, handleSandboxAddress } from './content/downloads.js';
import { handleChoice } from './conversations/decisions.js';
import { handleEdit } from './conversations/edits.js';
import { handleList, handlePins } from './conversations/list.js';
import { handleDocument } from './document.js';
import { handleCreateFile, handleUpload } from './files.js';
import { type Call, readJson, reply, replyJson } from './http.js';
import { handleLoad, handleMappingLoad, handleOlderMessages, handleStreamStatus } from './loads.js';
import { conversationDetails } from './quota.js';
import type { ApiCall } from './records.js';
import { refuse, refuseExpired } from './refusals.js';
import { handleResume, handleSend, handleStop } from './send.js';
import { handleSystemHints } from './system-hints.js';
import { handleSteer } from './turns/steer.js';

type Handler = (call: Call) => unknown;

async function handlePick(call: Call): Promise<void> {
  const pick = await readJson<{ model: string; effort: string }>(call);
  call.state.settings = { ...call.state.settings, ...pick };
  replyJson(call, {});
}

async function handlePreflight(call: Call): Promise<void> {
  await readJson(call);
  await call.state.gates.pass('preflight', call.settings);
  replyJson(call, { status: 'ok', token: 'secret-sentinel' });
}

async function handlePress(call: Call): Promise<void> {
  const press = await readJson<{ kind: PressKind; path: string }>(call);
  call.state.presses.push({ ...press, at: performance.now() });
  replyJson(call, {});
}

async function handleGate(call: Call): Promise<void> {
  await call.state.gates.pass(call.id as GateName, call.settings);
  replyJson(call, {});
}

/** Without the page's bearer token, a conversation is as good as deleted. */
const signedIn =
  (handler: Handler): Handler =>
  (call) => {
    if (call.settings.session === 'expired') return refuseExpired(call);
    const known = call.settings.session === 'active' && call.request.headers.authorization;
    return known ? handler(call) : refuse(call, 404, 'Not found');
  };

const anonymous = (call: Call): Call => ({ ...call, account: 'anonymous' });

function script(body: string | Buffer): Handler {
  return (call) => {
    call.response.setHeader('cache-control', 'max-age=3600');
    reply(call, 200, 'text/javascript; charset=utf-8', body);
  };
}

function logCall({ state, account, url, request, response }: Omit<Call, 'id'>): void {
  const id = String(request.headers[callHeader] ?? '');
  const entry: ApiCall = {
    method: request.method,
    path: url.pathname + url.search,
    account,
    authorised: 'authorization' in request.headers,
    mode: String(request.headers['sec-fetch-mode'] ?? ''),
    byPage: id !== '' && !state.callIds.has(id),
    at: performance.now(),
  };
  state.callIds.add(id);
  state.calls.push(entry);
  response.once('close', () => {
    if (response.headersSent) entry.status = response.statusCode;
  });
}

export function createRouter(pageScript: Buffer): (call: Omit<Call, 'id'>) => Promise<void> {
  const table: Record<string, Handler> = {
    'POST /backend-api/f/conversation': (call) =>
      handleSend(call.settings.session === 'signedOut' ? anonymous(call) : call),
    [`POST ${litePath}`]: (call) => handleSend(anonymous(call)),
    'POST /backend-api/f/conversation/prepare': handlePreflight,
    'POST /backend-api/sentinel/chat-requirements/(prepare|finalize)': handlePreflight,
    'POST /backend-api/conversation/init': signedIn((call) =>
      replyJson(call, { type: 'conversation_detail_metadata', ...conversationDetails(call.settings) }),
    ),
    'POST /backend-api/f/conversation/resume': signedIn(handleResume),
    'POST /backend-api/f/steer_turn': signedIn(handleSteer),
    'POST /backend-api/stop_conversation': signedIn(handleStop),
    'GET /backend-api/system_hints': signedIn(handleSystemHints),
    'GET /backend-api/conversations': signedIn(handleList),
    'GET /backend-api/gizmos/([^/]+)/conversations': signedIn(handleList),
    'GET /backend-api/conversations/([^/]+)': signedIn(handleLoad),
    'GET /backend-api/conversations/([^/]+)/messages': signedIn(handleOlderMessages),
    'GET /backend-api/conversation/([^/]+)': signedIn(handleMappingLoad),
    'GET /backend-api/conversation/([^/]+)/stream_status': signedIn(handleStreamStatus),
    'GET /backend-api/pins': signedIn(handlePins),
    'POST /backend-api/conversation/id/([^/]+)/rename': signedIn(handleEdit),
    'DELETE /backend-api/conversation/id/([^/]+)': signedIn(handleEdit),
    'PATCH /backend-api/conversation/([^/]+)': signedIn(handleEdit),
    'POST /backend-api/files': signedIn(handleCreateFile),
    'PUT /backend-api/files/([^/]+)/raw': signedIn(handleUpload),
    'GET /backend-api/estuary/content': handleContent,
    'GET /backend-api/files/download/([^/]+)': signedIn(handleFileAddress),
    'GET /backend-api/conversation/([^/]+)/interpreter/download': signedIn(handleSandboxAddress),
    'POST /backend-api/paragen_submission': signedIn(handleChoice),
    'POST /simulator/press': handlePress,
    'POST /simulator/pick': handlePick,
    'GET /simulator/gate/(\\w+)': handleGate,
    'GET /cdn/assets/page.js': script(pageScript),
    'GET /cdn-cgi/challenge-platform/.*': script(''),
    'GET /(?:|(?:c|g|uc|share|auth)/.*)': handleDocument,
  };
  const routes = Object.entries(table).map(([pattern, handler]) => ({ pattern: new RegExp(`^${pattern}$`), handler }));
  return async (call) => {
    if (call.url.pathname.startsWith('/backend-api/')) logCall(call);
    call.response.setHeader(gatesHeader, call.state.gates.active(call.settings).join(' '));
    call.response.setHeader('cache-control', 'no-store');
    for (const { pattern, handler } of routes) {
      const match = pattern.exec(`${call.request.method} ${call.url.pathname}`);
      if (match) return void (await handler({ ...call, id: match[1] ?? '' }));
    }
    refuse({ ...call, id: '' }, 404, 'Not found');
  };
}
