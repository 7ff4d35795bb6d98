import { type Call, readJson, replyJson } from '../http.js';
import { refuse, refuseSend } from '../refusals.js';
import { accept, logSend } from '../send.js';

/** A follow-up during generation joins the running turn, whose stream goes on. */
export async function handleSteer(call: Call): Promise<void> {
  const { state, settings } = call;
  const { request, logged, prompt } = logSend(call, await readJson(call));
  await state.gates.pass('steer', settings);
  const echoed = settings.steerStyle === 'echoed';
  const conversation = state.store.find(request.conversationId, call.account);
  const status = conversation ? echoed && refuseSend(call, request) : refuse(call, 404, 'Not found');
  if (status || !conversation) return void Object.assign(logged, { outcome: 'refused', status });
  const generation = conversation.isGenerating ? call.state.generations.get(conversation.id) : undefined;
  if (!generation && echoed) {
    Object.assign(logged, { outcome: 'refused', status: 200 });
    return replyJson(call, { status: 'rejected' });
  }
  const record = Object.assign(accept(state, request, conversation), {
    state: 'steered',
    steers: generation?.record.id,
  });
  Object.assign(logged, { outcome: 'accepted', status: 200 });
  if (echoed) generation?.steer(prompt);
  else conversation.messages.push(prompt);
  state.changes.emit('message', record);
  replyJson(call, { status: echoed ? 'accepted' : 'ok' });
}
