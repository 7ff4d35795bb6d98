import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import {
  type ListSessionsRequest,
  type ListSessionsResponse,
  RequestError,
  type SessionInfo,
} from '@agentclientprotocol/sdk';
import type { Client } from '../../index.js';
import { logFailure } from './errors.js';
import { KEY_START, keyPrefixOf, sessionIdOf } from './session-turns.js';

const PAGE_SIZE = 50;
/** A look at ChatGPT's list can cost a page load, and ChatGPT throttles it. */
const TITLES_FRESH_MS = 60_000;
const TITLES_WAIT_MS = 5000;
const TITLED_CHATS = 100;

interface Found {
  sessionId: string;
  updatedAt: string;
  conversationId?: string;
  firstPrompt: string;
}

export function titleFrom(prompt: string): string | undefined {
  return [...prompt.trim().slice(0, 200).replace(/\s+/g, ' ')].slice(0, 80).join('') || undefined;
}

/** The sessions that have a turn in the journal. Only their working folders are kept apart from it, a file each. */
export class SessionList {
  private titles = new Map<string, string>();
  private looked?: { at: number; done: Promise<void> };

  constructor(
    private readonly client: Client,
    private readonly dir: string,
  ) {}

  remember(sessionId: string, cwd: string): void {
    try {
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
      writeFileSync(this.fileOf(sessionId), cwd);
    } catch (error) {
      logFailure(error);
    }
  }

  async page({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    const from = Number(cursor ?? 0);
    if (!Number.isInteger(from) || from < 0)
      throw RequestError.invalidParams(undefined, 'the cursor is not one of ours');
    // A session whose folder is not known shows in every folder.
    const all = (await this.find())
      .map((found) => ({ ...found, cwd: this.folderOf(found.sessionId) ?? cwd ?? homedir() }))
      .filter((found) => !cwd || found.cwd === cwd);
    const shown = all.slice(from, from + PAGE_SIZE);
    if (shown.some(({ conversationId }) => conversationId)) await this.lookAtTitles();
    const sessions = shown.map(
      ({ conversationId = '', firstPrompt, ...session }): SessionInfo => ({
        ...session,
        title: this.titles.get(conversationId) || titleFrom(firstPrompt),
      }),
    );
    return { sessions, nextCursor: from + PAGE_SIZE < all.length ? String(from + PAGE_SIZE) : undefined };
  }

  /** The most lately used first. */
  private async find(): Promise<Found[]> {
    const found = new Map<string, Found>();
    for (let before: string | undefined, more = true; more; ) {
      const page = await this.client.list({ prefix: KEY_START, before, limit: 1000 });
      for (const turn of page.turns) {
        const sessionId = sessionIdOf(turn);
        if (!sessionId || turn.error?.code === 'key_unseen') continue;
        const newer = found.get(keyPrefixOf(sessionId));
        found.set(keyPrefixOf(sessionId), {
          sessionId: newer?.sessionId ?? sessionId,
          updatedAt: newer?.updatedAt ?? turn.endedAt ?? turn.createdAt,
          conversationId: newer?.conversationId ?? turn.conversationId,
          firstPrompt: turn.promptPreview,
        });
      }
      [before, more] = [page.turns.at(-1)?.key, page.more];
    }
    return [...found.values()];
  }

  private async lookAtTitles(): Promise<void> {
    if (!this.looked || Date.now() - this.looked.at > TITLES_FRESH_MS) {
      const looking = this.client.chats({ limit: TITLED_CHATS }).then(({ chats }) => {
        for (const { conversationId, title } of chats) this.titles.set(conversationId, title);
      }, logFailure);
      this.looked = { at: Date.now(), done: Promise.race([looking, pause(TITLES_WAIT_MS, undefined, { ref: false })]) };
    }
    await this.looked.done;
  }

  private folderOf(sessionId: string): string | undefined {
    const file = this.fileOf(sessionId);
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  }

  private fileOf(sessionId: string): string {
    return join(this.dir, encodeURIComponent(keyPrefixOf(sessionId)));
  }
}
