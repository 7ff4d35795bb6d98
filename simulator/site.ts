import { createHash, randomUUID } from 'node:crypto';
import { showRow } from './server/conversations/list.js';
import { readPageScript } from './server/document.js';
import type { Gate } from './server/gates.js';
import { createCertificate, type Endpoint, listen } from './server/listener.js';
import type { UserMessage } from './server/records.js';
import { createRouter } from './server/routes.js';
import { SiteState } from './server/state.js';
import { type Conversation, type ConversationSeed, origin } from './server/store.js';
import { type Responder, Turn, type TurnPlan } from './server/turns/turn.js';
import { defaultSettings, type GateName, type PageSettings, type Settings } from './settings.js';

/** The default answer: plain words that read the same as Markdown and as rendered text, and differ for each prompt. */
export function defaultAnswer(prompt: string): string {
  const words = prompt.slice(0, 200).match(/[\p{L}\p{N}]+/gu) ?? [];
  return `Answer ${createHash('sha256').update(prompt).digest('hex').slice(0, 8)} to: ${words.join(' ')}`.trimEnd();
}

const defaultResponder: Responder = ({ text }) => defaultAnswer(text);

function checked(patch: Partial<Settings>): Partial<Settings> {
  const unknown = Object.keys(patch).filter((name) => !(name in defaultSettings));
  if (unknown.length > 0) throw new Error(`The simulator has no setting named ${unknown.join(', ')}.`);
  return patch;
}

export type Site = Awaited<ReturnType<typeof startSimulator>>;

/** Starts a stand-in for chatgpt.com on loopback. `options` are the settings that `reset` returns to. */
export async function startSimulator(options: Partial<Settings> = {}) {
  const initial: Settings = { ...defaultSettings, ...checked(options) };
  const state = new SiteState(initial, defaultResponder);
  const route = createRouter(readPageScript());
  const certificate = await createCertificate();
  const main = await listen(state, route, certificate, 'default');
  const endpoints = [main];
  const pushedNames = new Set<keyof Settings>();

  function configure(patch: Partial<Settings>): void {
    state.settings = { ...state.settings, ...checked(patch) };
    if ('loadsBeforeFault' in patch) state.loadsCounted = 0;
    if ('listsBeforeFault' in patch) state.listsCounted = 0;
    if (patch.delays) void state.sockets.push({ gates: state.gates.active(state.settings) });
  }

  function abandonWork(): void {
    for (const turn of state.heldTurns) turn.cut();
    for (const generation of state.generations.values()) if (generation.running) generation.stop();
    state.gates.releaseAll();
  }

  function stored(id: string): Conversation {
    const conversation = state.store.conversations.get(id);
    if (!conversation) throw new Error(`The simulator has no conversation ${id}.`);
    return conversation;
  }

  return {
    url: `${origin}/`,
    port: main.port,
    spki: main.spki,
    messages: state.messages,
    requests: state.requests,
    pageLoads: state.pageLoads,
    conversationLoads: state.conversationLoads,
    lockouts: state.readLimits.lockouts,
    presses: state.presses,
    calls: state.calls,
    edits: state.edits,
    decisions: state.decisions,
    signedAddresses: state.signedAddresses,
    get settings(): Readonly<Settings> {
      return state.settings;
    },

    /** Server settings apply at once, page settings at a page's next load. */
    configure,

    /** Like `configure`, and open pages take the change too. A frozen page keeps the promise waiting. */
    updateOpenPages(patch: Partial<Omit<PageSettings, 'layout'>>): Promise<void> {
      configure(patch);
      for (const name of Object.keys(patch)) pushedNames.add(name as keyof Settings);
      return state.sockets.push({ settings: patch });
    },

    /** Forgets logs, settings, scripts, gates and drafts. Earlier conversations still open, but are not listed. */
    reset(): void {
      abandonWork();
      const { messages, requests, pageLoads, conversationLoads, presses, plannedTurns, scripts } = state;
      for (const list of [messages, requests, pageLoads, conversationLoads, presses, plannedTurns, scripts])
        list.length = 0;
      for (const conversation of state.store.conversations.values()) conversation.listed = false;
      for (const endpoint of endpoints) endpoint.overrides = {};
      for (const list of [state.calls, state.edits, state.decisions, state.signedAddresses]) list.length = 0;
      state.signatures.clear();
      state.readLimits.reset();
      state.listsCounted = 0;
      state.callIds.clear();
      state.uploads.clear();
      Object.assign(state, { settings: initial, responder: defaultResponder, epoch: randomUUID(), loadsCounted: 0 });
      const settings = Object.fromEntries([...pushedNames].map((name) => [name, initial[name]]));
      pushedNames.clear();
      void state.sockets.push({ settings, gates: state.gates.active(initial) });
    },

    createProject: (name: string) => state.store.createProject(name),
    createConversation: (seed: ConversationSeed = {}) => state.store.createConversation(seed),
    conversation: stored,
    /** Stores an exchange made elsewhere, as from a phone. Open pages see it at their next load. */
    addExchange: (id: string, prompt: string, answer: string) => state.store.addExchange(stored(id), prompt, answer),
    deleteConversation: (id: string) => void state.store.conversations.delete(stored(id).id),

    /** Puts a conversation first in the list, and in the sidebar of open pages, as use on another device does. */
    moveToTop(id: string): Promise<void> {
      state.store.touch(stored(id));
      return showRow(state, stored(id), true);
    },

    /** The conversation's files and images can be had no more, not even at an address already given. */
    expireFiles(id: string): void {
      for (const file of stored(id).files) file.expired = true;
    },

    respondWith(responder: Responder): void {
      state.responder = responder;
    },

    /** Answers for the next sends, one each. */
    script(...answers: (string | Responder)[]): void {
      state.scripts.push(...answers.map((answer) => (typeof answer === 'string' ? () => answer : answer)));
    },

    /** Takes over the next send: nothing is answered until the test says so. */
    nextTurn(plan: TurnPlan = {}): Turn {
      const turn = new Turn(plan);
      state.plannedTurns.push(turn);
      return turn;
    },

    hold(name: GateName): Gate {
      const gate = state.gates.hold(name);
      void state.sockets.push({ gates: state.gates.active(state.settings) });
      return gate;
    },

    /** The first message, logged already or later, that passes. Each is tried when accepted and when its turn ends. */
    waitForMessage(predicate: (message: UserMessage) => boolean = () => true): Promise<UserMessage> {
      const logged = state.messages.find(predicate);
      if (logged) return Promise.resolve(logged);
      return new Promise((resolve) => {
        const check = (message: UserMessage) => {
          if (!predicate(message)) return;
          state.changes.off('message', check);
          resolve(message);
        };
        state.changes.on('message', check);
      });
    },

    /** Another port, for a browser with its own account or its own faults. Pass it to a launcher as `site`. */
    async addEndpoint(account = 'default'): Promise<Endpoint> {
      const endpoint = await listen(state, route, certificate, account);
      endpoints.push(endpoint);
      return endpoint;
    },

    async close(): Promise<void> {
      abandonWork();
      await Promise.all(endpoints.map((endpoint) => endpoint.close()));
    },
  };
}
