import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { ruleFor } from '../../../shared/troubles.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { countdown } from '../../client/waiting.js';
import type { AskedTurn, Client, Turn } from '../../index.js';
import { inlineImages, saveMadeFiles } from '../made-files.js';
import { withServerAdvice } from '../secrets-policy.js';
import { aboutFiles, nextStep } from './next-step.js';
import { type Peer, SAFE_WAIT_MS } from './peer.js';
import { waitWithProgress } from './progress.js';
import { plainResult } from './results.js';
import { type Paging, turnResult } from './turn-result.js';

/** Files get this long even when the wait has used up its time. */
const LEAST_FETCH_MS = 3000;

interface Following extends Paging {
  timeoutSeconds?: number;
  /** An absolute path. */
  folder?: string;
}

/** What the user should hear of, since the turn cannot go on as it is. */
const holdUpOf = ({ waitingFor, error }: Turn): string | undefined =>
  waitingFor === 'pacing' || (waitingFor === 'conversation' && !ruleFor(error?.code).needsPerson)
    ? undefined
    : waitingFor;

/** What the tools that give a turn have in common. */
export class TurnCalls {
  /** A wait that overtook its own ask would find no such key, and that bars the key from sending. */
  private readonly journaling = new Map<string, Promise<unknown>>();
  /** By key, where its ask said to save. */
  private readonly folders = new Map<string, string>();

  /** By key, the hold-up that the agent was last told of. */
  private readonly told = new Map<string, string | undefined>();

  constructor(
    private readonly connect: () => Promise<Client>,
    private readonly peer: Peer,
  ) {}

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
    given: Following,
    context: ServerContext,
  ): Promise<CallToolResult> {
    const how = { ...given, asText: given.asText ?? this.peer.readsOnlyText(context) };
    const lastMoment = Date.now() + this.peer.longestWaitMs(context);
    const deadline = Math.min(lastMoment, Date.now() + (how.timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000);
    const { key, replayed, resendOf, secrets } = await which;
    const client = await this.clientFor(key);
    const folder = how.folder ?? this.folders.get(key) ?? this.folders.get(resendOf ?? key);
    if (folder) this.folders.set(key, folder);
    const isNews = (now: Turn): boolean => holdUpOf(now) !== undefined && holdUpOf(now) !== this.told.get(key);
    const turn = { ...(await waitWithProgress(client, key, { deadline, isNews }, context)), replayed, secrets };
    this.told.set(key, holdUpOf(turn));
    // After `resendRefused`, the turn may be a resend with a key of its own.
    if (folder) this.folders.set(turn.key, folder);
    const { answer } = turn;
    if (!answer?.artifacts?.length) return turnResult(turn, how);

    const timeoutMs = Math.max(LEAST_FETCH_MS, Math.min(SAFE_WAIT_MS, lastMoment - Date.now()));
    const artifacts = folder
      ? await saveMadeFiles(client, turn.key, answer.artifacts, { folder, timeoutMs })
      : answer.artifacts;
    const isLacking = folder !== undefined && artifacts.some(({ path }) => !path);
    const lossy = answer.lossy ?? (isLacking ? 'A file was not saved.' : undefined);
    const result = turnResult({ ...turn, answer: { ...answer, artifacts, lossy } }, how);
    if ((how.page ?? 1) === 1) result.content.push(...(await inlineImages(client, turn.key, artifacts)).values());
    return result;
  }

  async compact(
    conversation: string,
    {
      key,
      account,
      timeoutSeconds = Number.POSITIVE_INFINITY,
    }: { key: string; account?: string; timeoutSeconds?: number },
    context: ServerContext,
  ): Promise<CallToolResult> {
    // No progress is reported during the summary, so only what a client allows without it counts.
    const timeoutMs = Math.min(timeoutSeconds * 1000, this.peer.longestWaitMs(context, false));
    const timeLeft = countdown(timeoutMs);
    const turn = await (await this.connect()).compact(conversation, {
      key,
      account,
      timeoutMs,
      signal: context.mcpReq.signal,
    });
    if (!turn.key.startsWith(`${key}/summary`))
      return this.follow(Promise.resolve(turn), { timeoutSeconds: (timeLeft() ?? 0) / 1000 }, context);
    const { partial, ...summary } = turn;
    const again = 'This is the turn that asks for the summary. Call compact again with the same arguments';
    const next = isUnderWay(turn.state)
      ? `${again}; do not call wait.`
      : `${again} once it is answered. ${nextStep(turn)}`;
    return plainResult({ ...summary, next });
  }

  async files(key: string, folder = this.folders.get(key)): Promise<CallToolResult> {
    const deadline = Date.now() + SAFE_WAIT_MS;
    const client = await this.clientFor(key);
    const listed = (await client.files(key)).artifacts;
    const timeoutMs = Math.max(0, deadline - Date.now());
    const artifacts = listed.length > 0 ? await saveMadeFiles(client, key, listed, { folder, timeoutMs }) : [];
    const result = plainResult({ artifacts, next: aboutFiles(key, { artifacts }) });
    result.content.push(...(await inlineImages(client, key, artifacts)).values());
    return result;
  }
}
