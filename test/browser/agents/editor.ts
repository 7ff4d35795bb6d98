// An editor, as far as the tests need one: the official ACP client on a `tabtether acp` process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import { CLI } from '../../support/rig.js';

export async function startEditor(rig, flags = []) {
  const child = spawn(process.execPath, [CLI, 'acp', ...flags], {
    env: { ...rig.env, TMPDIR: rig.scratch },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const updates = [];
  const { agent } = client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  // An agent that outlives its input fails the test here.
  onTestFinished(async () => {
    child.stdin.end();
    await exited;
  });
  const place = { cwd: rig.scratch, mcpServers: [] };
  const textOf = (kind) =>
    updates
      .filter(({ sessionUpdate }) => sessionUpdate === kind)
      .reduce((text, { content }) => text + (content.text ?? ''), '');

  return {
    agent,
    updates,
    greeting: await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION }),
    newSession: () => agent.request('session/new', place),
    load: (sessionId) => agent.request('session/load', { sessionId, ...place }),
    resume: (sessionId) => agent.request('session/resume', { sessionId, ...place }),
    prompt: (sessionId, text, ...blocks) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...blocks] }),
    chooseModel: (sessionId, value) =>
      agent.request('session/set_config_option', { sessionId, configId: 'model', value }),
    chooseEffort: (sessionId, value) =>
      agent.request('session/set_config_option', { sessionId, configId: 'effort', value }),
    said: () => textOf('agent_message_chunk'),
    thought: () => textOf('agent_thought_chunk'),

    /** The messages on screen, as `role: text`. */
    transcript() {
      const messages = new Map();
      for (const { sessionUpdate, messageId, content } of updates) {
        const role = /^(user|agent)_message_chunk$/.exec(sessionUpdate)?.[1];
        if (role) messages.set(messageId, (messages.get(messageId) ?? `${role}: `) + content.text);
      }
      return [...messages.values()];
    },

    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
