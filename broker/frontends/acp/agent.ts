import { join } from 'node:path';
import { type AgentApp, type AgentContext, agent, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';
import { BUILD_VERSION } from '../../../shared/version.js';
import type { Client } from '../../index.js';
import { Choices, OPTION_IDS } from './choices.js';
import { inAcpTerms, toRequestError } from './errors.js';
import { Session } from './session.js';
import { SessionList } from './session-list.js';
import { newSessionId } from './session-turns.js';
import { SIGNED_OUT, signInsOf } from './waits.js';

const SIGN_IN = {
  id: 'browser',
  name: 'Sign in to ChatGPT in your browser',
  description: 'Open chatgpt.com in the browser that has the tabtether extension, and sign in there.',
};

export function createAgent(client: Client, homeDir: string, allowSecrets: boolean): AgentApp {
  const sessions = new Map<string, Session>();
  const list = new SessionList(client, join(homeDir, 'acp-sessions'));
  /** By session, the working folder, until a prompt makes the session worth listing. */
  const folders = new Map<string, string>();
  const choices = new Choices(client, join(homeDir, 'acp-choices.json'), () => {
    for (const session of sessions.values()) session.announceOptions();
  });

  // The id alone leads back to the conversation, so any request may be the first to name a session.
  const sessionOf = (sessionId: string, editor: AgentContext): Session => {
    const session = sessions.get(sessionId) ?? new Session(sessionId, client, editor, choices, allowSecrets);
    // After the reply, since an editor ignores updates for a session that it does not know yet.
    if (!sessions.has(sessionId)) setTimeout(() => session.announceCommands());
    sessions.set(sessionId, session);
    return session;
  };

  return agent({ name: 'tabtether' })
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: 'tabtether', title: 'ChatGPT through tabtether', version: BUILD_VERSION },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        sessionCapabilities: { list: {}, resume: {}, close: {} },
      },
      authMethods: [SIGN_IN],
    }))
    .onRequest('authenticate', () =>
      inAcpTerms(async () => {
        const signIns = await signInsOf(client);
        if (signIns.includes(false) && !signIns.includes(true)) throw toRequestError(SIGNED_OUT);
        return {};
      }),
    )
    .onRequest('session/new', ({ params, client: editor }) =>
      inAcpTerms(async () => {
        const sessionId = newSessionId();
        folders.set(sessionId, params.cwd);
        await choices.discover();
        return { sessionId, configOptions: sessionOf(sessionId, editor).configOptions };
      }),
    )
    .onRequest('session/load', ({ params, client: editor }) =>
      inAcpTerms(async () => {
        const session = sessionOf(params.sessionId, editor);
        folders.set(params.sessionId, params.cwd);
        await Promise.all([session.load(), choices.discover()]);
        return { configOptions: session.configOptions };
      }),
    )
    .onRequest('session/resume', ({ params, client: editor }) =>
      inAcpTerms(async () => {
        const session = sessionOf(params.sessionId, editor);
        folders.set(params.sessionId, params.cwd);
        await Promise.all([session.resume(), choices.discover()]);
        return { configOptions: session.configOptions };
      }),
    )
    .onRequest('session/list', ({ params }) => inAcpTerms(() => list.page(params)))
    .onRequest('session/set_config_option', ({ params, client: editor }) => {
      const { sessionId, configId, value } = params;
      const id = OPTION_IDS.find((each) => each === configId);
      if (!id || typeof value !== 'string' || !value.trim()) {
        throw RequestError.invalidParams(
          undefined,
          `the options are ${OPTION_IDS.join(' and ')}, and each takes a name`,
        );
      }
      const session = sessionOf(sessionId, editor);
      session.choose(id, value.trim());
      return { configOptions: session.configOptions };
    })
    .onRequest('session/prompt', ({ params, client: editor, signal }) =>
      inAcpTerms(() => {
        const cwd = folders.get(params.sessionId);
        if (cwd) list.remember(params.sessionId, cwd);
        folders.delete(params.sessionId);
        return sessionOf(params.sessionId, editor).prompt(params.prompt, signal);
      }),
    )
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .onRequest('session/close', ({ params }) => {
      sessions.get(params.sessionId)?.cancel();
      sessions.delete(params.sessionId);
      return {};
    });
}
