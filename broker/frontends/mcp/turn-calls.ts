import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import type { AskedTurn, Client, Turn } from '../../index.js';
import { inlineImages, saveMadeFiles } from '../made-files.js';
import { withServerAdvice } from '../secrets-policy.js';
import { aboutFiles } from './next-step.js';
import { waitWithProgress } from './progress.js';
import { plainResult } from './results.js';
import { LONGEST_WAIT_SECONDS } from './schemas.js';
import { type Paging, turnResult } from './turn-result.js';

/** Files get this long even when the wait has used up its time. */
const LEAST_FETCH_MS = 3000;

interface Following extends Paging {
  timeoutSeconds?: number;
  /** An absolute path. */
  folder?: string;
}

const deadlineIn = (seconds = LONGEST_WAIT_SECONDS) => Date.now() + Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000;

/** What the tools that give a turn have in common. */
export class TurnCalls {
  /** A wait that overtook its own ask would find no such key, and that bars the key from sending. */
  private readonly journaling = new Map<string, Promise<unknown>>();
  /** By key, where its ask said to save. */
  private readonly folders = new Map<string, string>();

  constructor(private readonly connect: () => Promise<Client>) {}

  /** The client, once any call of this server that makes `key` has been journaled. */
  async clientFor(key: string): Promise<Client> {
    await Promise.allSettled([this.journaling.get(key)]);
    return this.connect();
  }

  /** Makes the turn `key`, and follows it. */
  start(key: string, make: (client: Client) => Promise<Turn>, how: Following, context: ServerContext) {
    const made = this.connect()
      .then(make)
      .catch((error: unknown) => Promise.reject(withServerAdvice(error, 'mcp')));
    this.journaling.set(key, made);
    return this.follow(
      made.finally(() => this.journaling.delete(key)),
      how,
      context,
    );
  }

  async follow(
    which: Promise<Pick<AskedTurn, 'key' | 'replayed' | 'resendOf' | 'secrets'>>,
    how: Following,
    context: ServerContext,
  ): Promise<CallToolResult> {
    const [deadline, lastMoment] = [deadlineIn(how.timeoutSeconds), deadlineIn()];
    const { key, replayed, resendOf, secrets } = await which;
    const client = await this.clientFor(key);
    const folder = how.folder ?? this.folders.get(key) ?? this.folders.get(resendOf ?? key);
    if (folder) this.folders.set(key, folder);
    const turn = { ...(await waitWithProgress(client, key, deadline, context)), replayed, secrets };
    // After `resendRefused`, the turn may be a resend with a key of its own.
    if (folder) this.folders.set(turn.key, folder);
    const { answer } = turn;
    if (!answer?.artifacts?.length) return turnResult(turn, how);

    const timeoutMs = Math.max(LEAST_FETCH_MS, lastMoment - Date.now());
    const artifacts = folder
      ? await saveMadeFiles(client, turn.key, answer.artifacts, { folder, timeoutMs })
      : answer.artifacts;
    const isLacking = folder !== undefined && artifacts.some(({ path }) => !path);
    const lossy = answer.lossy ?? (isLacking ? 'A file was not saved.' : undefined);
    const result = turnResult({ ...turn, answer: { ...answer, artifacts, lossy } }, how);
    if ((how.page ?? 1) === 1) result.content.push(...(await inlineImages(artifacts)).values());
    return result;
  }

  async files(key: string, folder = this.folders.get(key)): Promise<CallToolResult> {
    const deadline = deadlineIn();
    const client = await this.clientFor(key);
    const listed = (await client.files(key)).artifacts;
    const timeoutMs = Math.max(0, deadline - Date.now());
    const artifacts = listed.length > 0 ? await saveMadeFiles(client, key, listed, { folder, timeoutMs }) : [];
    const result = plainResult({ artifacts, next: aboutFiles(key, { artifacts }) });
    result.content.push(...(await inlineImages(artifacts)).values());
    return result;
  }
}
