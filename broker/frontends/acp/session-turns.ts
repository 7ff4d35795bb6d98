import { RequestError } from '@agentclientprotocol/sdk';
import { hasCode } from '../../../shared/errors.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { type Client, parseCanonicalChatgptConversationIdentity, type Turn, type TurnReport } from '../../index.js';

const SESSION_ID = /^acp-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function newSessionId(): string {
  return `acp-${crypto.randomUUID()}`;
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

  /** The id is one from `newSessionId`, or the URL of a conversation to carry on. */
  constructor(
    private readonly client: Client,
    sessionId: string,
  ) {
    if (sessionId.startsWith('https://')) {
      const { conversationId, conversationUrl } = parseCanonicalChatgptConversationIdentity(sessionId);
      this.keyPrefix = `acp-${conversationId}`;
      this.adoptedUrl = conversationUrl;
    } else if (SESSION_ID.test(sessionId)) this.keyPrefix = sessionId;
    else throw RequestError.sessionNotFound(sessionId);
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
      for (;;) reports.push(await this.client.show(this.keyAt(reports.length)));
    } catch (error) {
      if (!hasCode(error, 'key_unknown')) throw error;
    }
    this.known = reports;
  }

  private keyAt(index: number): string {
    return `${this.keyPrefix}-${index + 1}`;
  }
}
