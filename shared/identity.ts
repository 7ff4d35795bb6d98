import { type ErrorCode, TabtetherError } from './errors.js';
import { CHATGPT_HOME, conversationUrlOf, isProvisionalId, placeOf } from './place.js';
import type { Identity } from './wire/identity.js';

export interface ConversationIdentity {
  conversationUrl: string;
  conversationId: string;
}

const HOSTS = ['chatgpt.com', 'www.chatgpt.com', 'chat.openai.com'];
const MAX_ID_LENGTH = 256;

function refusal(code: ErrorCode, explanation: string): TabtetherError {
  return new TabtetherError(code, `${code}: ${explanation}`);
}

function parseSiteUrl(address: string, code: ErrorCode): URL {
  let url: URL;
  try {
    url = new URL(address);
  } catch {
    throw refusal(code, 'this is not a URL.');
  }
  if (url.protocol !== 'https:') throw refusal(code, 'the URL must start with https://.');
  if (url.username || url.password) throw refusal(code, 'the URL must not hold credentials.');
  if (!HOSTS.includes(url.host)) throw refusal(code, `${url.host} is not chatgpt.com.`);
  return url;
}

export function parseCanonicalChatgptConversationIdentity(address: string): ConversationIdentity {
  const url = parseSiteUrl(address, 'CHATGPT_CONVERSATION_URL_INVALID');
  const path = url.pathname.replace(/\/+$/, '');
  const conversationId = /\/c\/([^/]+)$/.exec(path)?.[1];
  const invalid = (why: string): TabtetherError => refusal('CHATGPT_CONVERSATION_ID_INVALID', why);
  if (!conversationId) {
    throw refusal('CHATGPT_CONVERSATION_ID_MISSING', 'the URL does not end in /c/<id>, so it names no conversation.');
  }
  if (url.searchParams.get('temporary-chat') === 'true') throw invalid('a temporary chat cannot be reopened.');
  if (conversationId.length > MAX_ID_LENGTH) throw invalid(`the id is over ${MAX_ID_LENGTH} characters.`);
  if (isProvisionalId(conversationId)) throw invalid('the id is provisional: ChatGPT has not saved the chat yet.');
  return { conversationUrl: `https://chatgpt.com${path}`, conversationId };
}

function withScheme(typed: string): string {
  return /^[a-z][a-z\d+-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
}

/** A conversation as a person gives it: also a bare id, or a URL without its scheme. */
export function parseTypedConversation(input: string): ConversationIdentity {
  const typed = input.trim();
  const isBareId = /^[\w-]+$/.test(typed) || isProvisionalId(typed);
  return parseCanonicalChatgptConversationIdentity(isBareId ? conversationUrlOf(typed) : withScheme(typed));
}

/** The page on which a new chat starts: a project's or GPT's home, or the site's for none. */
export function parseProjectUrl(input: string): string {
  const typed = input.trim();
  const address = /^g-[\w-]+$/.test(typed) ? `${CHATGPT_HOME}g/${typed}` : withScheme(typed);
  const url = parseSiteUrl(address, 'project_url_invalid');
  const path = url.pathname.replace(/\/+$/, '');
  if (url.searchParams.get('temporary-chat') === 'true') {
    throw refusal('project_url_invalid', 'this address is of a temporary chat, which only `ask --temporary` starts.');
  }
  const place = placeOf(`https://chatgpt.com${path || '/'}`);
  if (place.kind !== 'new' || (path && !place.projectId)) {
    throw refusal('project_url_invalid', "this is not the address of a project's page.");
  }
  const needsSuffix = place.projectId?.startsWith('g-p-') && !path.endsWith('/project');
  return `https://chatgpt.com${needsSuffix ? `${path}/project` : path || '/'}`;
}

export function conversationTarget({ conversationId, conversationUrl }: ConversationIdentity): Identity {
  return { namespace: 'chatgpt.conversation', conversationId, canonicalUrl: conversationUrl };
}

/** A target's id is its resource key, so it is the same in every run. */
export function targetIdOf(identity: Identity): string {
  const name = identity.namespace === 'chatgpt.conversation' ? identity.conversationId : identity.bootstrapKey;
  return `${identity.namespace}:${name}`;
}

export function urlOf(identity: Identity): string {
  return identity.namespace === 'chatgpt.conversation' ? identity.canonicalUrl : identity.projectUrl;
}
