import { type Message, type SendBody, textOf } from '../wire.js';
import { makeImage } from './content/png.js';
import { handleApproval } from './conversations/decisions.js';
import { giveTitle } from './conversations/edits.js';
import { breakConnection, type Call, openEventStream, readJson, replyJson } from './http.js';
import type { LoggedRequest, SendRequest, UserMessage } from './records.js';
import { refuse, refuseSend } from './refusals.js';
import type { SiteState } from './state.js';
import type { Conversation } from './store.js';
import { readHints } from './system-hints.js';
import { Generation } from './turns/generation.js';
import { Turn } from './turns/turn.js';

const full = { error: 'This conversation has reached its maximum length.', code: 'conversation_too_large' };

export function logSend(call: Call, body: SendBody): { request: SendRequest; logged: LoggedRequest; prompt: Message } {
  const [prompt] = body.messages;
  if (!prompt) throw new Error('A send needs a message.');
  const request: SendRequest = {
    id: prompt.id,
    conversationId: body.conversation_id,
    parentId: body.parent_message_id,
    projectId: body.gizmo_id,
    text: textOf(prompt),
    model: body.model,
    effort: body.thinking_effort,
    mode: body.conversation_origin === 'tpp' ? 'work' : 'chat',
    temporary: body.is_do_not_remember === true,
    hints: body.system_hints ?? [],
    ...readHints(call, body.system_hints ?? []),
    attachments: (prompt.metadata.attachments ?? []).flatMap(({ id }) => call.state.uploads.get(id) ?? []),
    account: call.account,
    receivedAt: performance.now(),
  };
  const logged: LoggedRequest = { ...request, outcome: 'held' };
  call.state.requests.push(logged);
  return { request, logged, prompt };
}

function takePlannedTurn({ plannedTurns }: SiteState, request: SendRequest): Turn | undefined {
  const index = plannedTurns.findIndex(({ plan: { match = '' } }) =>
    typeof match === 'string' ? request.text.includes(match) : match(request),
  );
  return index < 0 ? undefined : plannedTurns.splice(index, 1)[0];
}

function startConversation(call: Call, request: SendRequest): Conversation {
  const { state, settings } = call;
  const conversation = state.store.createConversation({
    projectId: request.projectId,
    account: request.account,
    mode: request.mode,
  });
  void giveTitle(call, conversation);
  Object.assign(conversation, { temporary: request.temporary, listed: false });
  void state.gates.pass('listing', settings).then(() => {
    conversation.listed = !request.temporary;
  });
  return conversation;
}

export function accept(state: SiteState, request: SendRequest, conversation: Conversation): UserMessage {
  const { id: conversationId, projectId } = conversation;
  const parent = conversation.messages.findIndex(({ id }) => id === request.parentId);
  const forks = parent >= 0 && conversation.messages.slice(parent + 1).some(({ author }) => author.role === 'user');
  const record: UserMessage = { ...request, conversationId, projectId, forks, state: 'generating', answer: '' };
  state.messages.push(record);
  state.store.touch(conversation);
  // The account's last use is the default of every later page.
  state.settings = { ...state.settings, model: request.model, effort: request.effort ?? 'none' };
  return record;
}

async function respond({ state, settings }: Call, record: UserMessage, turn: Turn): Promise<void> {
  const prompts = state.messages.filter(({ conversationId }) => conversationId === record.conversationId).length;
  if (settings.sendFault === 'failedTurn') turn.fail();
  else if (settings.sendFault === 'conversationFull' || (settings.fullAfter > 0 && prompts > settings.fullAfter))
    turn.fail(full);
  else {
    const answer = await (state.scripts.shift() ?? state.responder)(record, turn);
    if (typeof answer !== 'string') return;
    const tool = settings.toolIgnored === 'byModel' ? undefined : record.tool;
    if (settings.sendFault === 'fullAfterAnswer') turn.fail({ ...full, after: answer });
    else if (tool === 'research') {
      const research = turn.deepResearch().progress();
      await state.gates.pass('research', settings);
      research.finish(answer);
    } else if (tool === 'image') turn.showImages(makeImage(record.text)).finish(answer);
    else turn.finish(answer);
  }
}

async function isCutWhileHeld(state: SiteState, turn: Turn): Promise<boolean> {
  state.heldTurns.add(turn);
  const verdict = await turn.server.released;
  state.heldTurns.delete(turn);
  return verdict === 'cut';
}

export async function handleSend(call: Call): Promise<void> {
  const { state, settings } = call;
  const body = await readJson<SendBody>(call);
  const [first] = body.messages;
  if (first?.author?.role === 'tool') return void handleApproval(call, body.conversation_id, first);
  const { request, logged, prompt } = logSend(call, body);
  const existing = state.store.find(request.conversationId, call.account);
  const missing = request.conversationId !== undefined && !existing;
  const status = refuseSend(call, request) ?? (missing ? refuse(call, 404, 'Conversation not found') : undefined);
  if (status) return void Object.assign(logged, { outcome: 'refused', status });

  const planned = settings.sendFault === 'lostBeforeStore' ? undefined : takePlannedTurn(state, request);
  const turn = planned ?? new Turn();
  turn.server.arrive(request);
  if (settings.sendFault === 'lostBeforeStore' || (turn.plan.hold === 'store' && (await isCutWhileHeld(state, turn)))) {
    logged.outcome = 'lost';
    return breakConnection(call);
  }

  const conversation = existing ?? startConversation(call, request);
  const record = accept(state, request, conversation);
  Object.assign(logged, { outcome: 'accepted', status: 200 });
  const generation = new Generation(state, conversation, record, settings, turn);
  if (settings.transport !== 'http') generation.handOff(settings.transport);
  generation.open(prompt);

  const startResponse = () => generation.firstLog.attach(openEventStream(call), 0);
  if (settings.sendFault === 'lostAfterStore') breakConnection(call);
  else if (turn.plan.hold !== 'response') startResponse();
  else void isCutWhileHeld(state, turn).then((cut) => (cut ? breakConnection(call) : startResponse()));
  turn.server.start(generation);
  state.changes.emit('message', record);
  if (!planned) await respond(call, record, turn);
}

export async function handleStop(call: Call): Promise<void> {
  const { conversation_id } = await readJson<{ conversation_id: string }>(call);
  await call.state.gates.pass('stop', call.settings);
  const generation = call.state.generationIn(conversation_id, call.account);
  if (call.settings.stopFault === 'serverError') return void refuse(call, 500, 'Internal server error');
  if (generation?.running && call.settings.stopFault === 'none') generation.stop();
  replyJson(call, { status: 'ok' });
}

export async function handleResume(call: Call): Promise<unknown> {
  const { conversation_id, offset } = await readJson<{ conversation_id: string; offset: number }>(call);
  await call.state.gates.pass('resume', call.settings);
  const generation = call.state.generationIn(conversation_id, call.account);
  const { resume } = call.settings;
  if (!generation || resume === 'tokenless') return refuse(call, 404, { code: 'tokenless_resume_unavailable' });
  if (resume === 'unavailable') return refuse(call, 400, 'Resume stream unavailable');
  if (resume === 'never') return refuse(call, 504, 'Gateway timeout');
  if (resume === 'persisted' && !generation.running) return refuse(call, 410, { code: 'persisted_final_available' });
  return generation.log.attach(openEventStream(call), offset);
}
