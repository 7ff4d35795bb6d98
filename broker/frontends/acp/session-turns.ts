import { RequestError } from '@agentclientprotocol/sdk';
import { hasCode } from '../../../shared/errors.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { type Client, parseCanonicalChatgptConversationIdentity, type Turn, type TurnReport } from '../../index.js';

export const KEY_START = 'acp-';
const SESSION_ID = /^acp-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function newSessionId(): string {
  return KEY_START + crypto.randomUUID();
}

/** The id is one from `newSessionId`, or the URL of a conversation to carry on. */
export function keyPrefixOf(sessionId: string): string {
  if (SESSION_ID.test(sessionId)) return sessionId;
  if (!sessionId.startsWith('https://')) throw RequestError.sessionNotFound(sessionId);
  return KEY_START + parseCanonicalChatgptConversationIdentity(sessionId).conversationId;
}

/** Nothing for a key that no session made. */
export function sessionIdOf({ key, conversationId, conversationUrl }: Turn): string | undefined {
  const prefix = /^(.+)-\d+$/.exec(key)?.[1] ?? '';
  if (conversationId && prefix === KEY_START + conversationId) return conversationUrl;
  return SESSION_ID.test(prefix) ? prefix : undefined;
}

/** Its prompt may yet turn out to be in ChatGPT, or to be answered. */
export function isUnsettled({ state, error }: Turn): boolean {
  return isUnderWay(state) || (state === 'unknown' && error?.code !== 'abandoned');
}

/** A session's turns. Their keys count up from the session's id, so the journal is all the state there is. */
export class SessionTurns {
  private readonly keyPrefix: string;
  private readonly adoptedUrl?: string;
  private known: TurnReport[] = [];

  constructor(
    private readonly client: Client,
    sessionId: string,
  ) {
    this.keyPrefix = keyPrefixOf(sessionId);
    if (sessionId !== this.keyPrefix)
      this.adoptedUrl = parseCanonicalChatgptConversationIdentity(sessionId).conversationUrl;
  }

  get all(): readonly TurnReport[] {
    return this.known;
  }

  get latest(): TurnReport | undefined {
    return this.known.at(-1);
  }

  get nextKey(): string {
    return this.keyAt(this.known.length);
  }

  get conversationUrl(): string | undefined {
    return this.known.findLast(({ turn }) => turn.conversationUrl)?.turn.conversationUrl ?? this.adoptedUrl;
  }

  /** Reads what may have changed. Only `show` can probe: `wait` would bar an unused key from ever sending. */
  async refresh(): Promise<void> {
    const firstOpen = this.known.findIndex(({ turn }) => isUnsettled(turn));
    const reports = this.known.slice(0, firstOpen === -1 ? -1 : firstOpen);
    try {
      for (;;) reports.push(await this.showNewest(this.keyAt(reports.length)));
    } catch (error) {
      if (!hasCode(error, 'key_unknown')) throw error;
    }
    this.known = reports;
  }

  /** A prompt that was resent from elsewhere has its conversation and its answer under the new key. */
  private async showNewest(key: string): Promise<TurnReport> {
    const report = await this.client.show(key);
    return report.turn.resentAs ? this.showNewest(report.turn.resentAs) : report;
  }

  private keyAt(index: number): string {
    return `${this.keyPrefix}-${index + 1}`;
  }
}
