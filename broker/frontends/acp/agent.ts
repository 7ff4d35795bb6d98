import { type AgentApp, type AgentContext, agent, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';
import { BUILD_VERSION } from '../../../shared/version.js';
import type { Client } from '../../index.js';
import { inAcpTerms, toRequestError } from './errors.js';
import { MODEL_OPTION, ModelChoices } from './models.js';
import { Session } from './session.js';
import { newSessionId } from './session-turns.js';
import { SIGNED_OUT, signInsOf } from './waits.js';

const SIGN_IN = {
  id: 'browser',
  name: 'Sign in to ChatGPT in your browser',
  description: 'Open chatgpt.com in the browser that has the tabtether extension, and sign in there.',
};

export function createAgent(client: Client, modelsFile: string): AgentApp {
  const sessions = new Map<string, Session>();
  const models = new ModelChoices(client, modelsFile, () => {
    for (const session of sessions.values()) session.announceOptions();
  });

  // The id alone leads back to the conversation, so any request may be the first to name a session.
  const sessionOf = (sessionId: string, editor: AgentContext): Session => {
    const session = sessions.get(sessionId) ?? new Session(sessionId, client, editor, models);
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
        sessionCapabilities: { resume: {}, close: {} },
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
    .onRequest('session/new', ({ client: editor }) =>
      inAcpTerms(async () => {
        const sessionId = newSessionId();
        await models.discover();
        return { sessionId, configOptions: sessionOf(sessionId, editor).configOptions };
      }),
    )
    .onRequest('session/load', ({ params, client: editor }) =>
      inAcpTerms(async () => {
        const session = sessionOf(params.sessionId, editor);
        await Promise.all([session.load(), models.discover()]);
        return { configOptions: session.configOptions };
      }),
    )
    .onRequest('session/resume', ({ params, client: editor }) =>
      inAcpTerms(async () => {
        const session = sessionOf(params.sessionId, editor);
        await Promise.all([session.resume(), models.discover()]);
        return { configOptions: session.configOptions };
      }),
    )
    .onRequest('session/set_config_option', ({ params, client: editor }) => {
      const { sessionId, configId, value } = params;
      if (configId !== MODEL_OPTION || typeof value !== 'string' || !value.trim()) {
        throw RequestError.invalidParams(undefined, `the only option is "${MODEL_OPTION}", and it takes a name`);
      }
      const session = sessionOf(sessionId, editor);
      session.chooseModel(value.trim());
      return { configOptions: session.configOptions };
    })
    .onRequest('session/prompt', ({ params, client: editor, signal }) =>
      inAcpTerms(() => sessionOf(params.sessionId, editor).prompt(params.prompt, signal)),
    )
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .onRequest('session/close', ({ params }) => {
      sessions.get(params.sessionId)?.cancel();
      sessions.delete(params.sessionId);
      return {};
    });
}
