import {
  type AgentContext,
  type ContentBlock,
  type PromptResponse,
  RequestError,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk';
import { describeError } from '../../../shared/errors.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { describeSecret, refuseSecrets } from '../../client/files/screen.js';
import type { Client, Turn, TurnReport } from '../../index.js';
import { type Choices, DEFAULT_CHOICE, OPTION_IDS, type OptionId } from './choices.js';
import { type PromptContent, secretsEmbeddedIn, toPromptContent } from './content.js';
import { logFailure, toRequestError } from './errors.js';
import { replayHistory } from './history.js';
import { relayTurn } from './relay.js';
import { hasSameContent } from './same-content.js';
import { titleFrom } from './session-list.js';
import { isUnsettled, SessionTurns } from './session-turns.js';
import { Updates } from './updates.js';
import { explainWait } from './waits.js';

/** Clients end an agent that leaves a cancel unanswered for 5 s. Stop is still pressed after this. */
const CANCEL_GRACE_MS = 3000;

const COMPACT = { name: 'compact', description: 'Go on in a new chat, from a summary of this one' };

function failureOf(turn: Turn): RequestError {
  return toRequestError(turn.error ?? describeError('turn_failed', `The turn ended as ${turn.state}.`), turn);
}

/** One conversation, as an editor sees it. */
export class Session {
  private readonly turns: SessionTurns;
  private readonly updates: Updates;
  private readonly chosen: Partial<Record<OptionId, string>> = {};
  /** Aborts when the running prompt is cancelled. */
  private prompting?: AbortController;
  /** Ends the streaming of a turn that was found running by `load`. */
  private catchingUp?: AbortController;
  /** A turn that was running when the session was reopened, and whose answer the editor has not had. */
  private interruptedKey?: string;
  private cancelledKey?: string;

  constructor(
    sessionId: string,
    private readonly client: Client,
    editor: AgentContext,
    private readonly choices: Choices,
    private readonly allowSecrets = false,
  ) {
    this.turns = new SessionTurns(client, sessionId);
    this.updates = new Updates(editor, sessionId);
  }

  get configOptions(): SessionConfigOption[] {
    return OPTION_IDS.map((id) => this.choices.optionFor(id, this.choiceOf(id) ?? DEFAULT_CHOICE));
  }

  announceOptions(): void {
    this.updates.send({ sessionUpdate: 'config_option_update', configOptions: this.configOptions });
  }

  announceCommands(): void {
    this.updates.send({ sessionUpdate: 'available_commands_update', availableCommands: [COMPACT] });
  }

  choose(id: OptionId, name: string): void {
    this.chosen[id] = name;
  }

  async resume(): Promise<void> {
    await this.turns.refresh();
    const turn = this.turns.latest?.turn;
    this.interruptedKey = turn && isUnderWay(turn.state) ? turn.key : undefined;
  }

  async load(): Promise<void> {
    this.catchingUp?.abort();
    await this.resume();
    await this.updates.keepAliveDuring(replayHistory(this.client, this.turns, this.updates));
    if (this.interruptedKey && !this.prompting) this.catchUp(this.interruptedKey).catch(logFailure);
  }

  /** `hangUp` ends only the waiting: the turn goes on, and a later load finds its answer. */
  async prompt(blocks: ContentBlock[], hangUp: AbortSignal): Promise<PromptResponse> {
    if (this.prompting) throw RequestError.invalidRequest(undefined, 'this session is still answering a prompt');
    const content = toPromptContent(blocks);
    this.catchingUp?.abort();
    this.prompting = new AbortController();
    const cancelled = this.prompting.signal;
    const graceOver = new Promise<undefined>((resolve) => {
      cancelled.addEventListener('abort', () => setTimeout(() => resolve(undefined), CANCEL_GRACE_MS).unref());
    });
    const answered = this.answer(blocks, content, AbortSignal.any([cancelled, hangUp])).catch(
      async (error: unknown) => {
        if (!cancelled.aborted) throw error;
        await this.stopLatest().catch(logFailure);
      },
    );
    try {
      const turn = await this.updates.keepAliveDuring(Promise.race([answered, graceOver]));
      return turn && !cancelled.aborted ? this.conclude(turn) : { stopReason: 'cancelled' };
    } finally {
      this.prompting = undefined;
    }
  }

  cancel(): void {
    if (this.prompting) this.prompting.abort();
    else if (this.interruptedKey) this.stopLatest().catch(logFailure);
  }

  /** What the editor chose or, in a reopened session, what its last turn had. */
  private choiceOf(id: OptionId): string | undefined {
    const last = this.turns.all.findLast(({ turn }) => turn.error?.code !== `${id}_unavailable`);
    const name = this.chosen[id] ?? last?.request?.[id];
    return name === DEFAULT_CHOICE ? undefined : name;
  }

  private async catchUp(key: string): Promise<void> {
    this.catchingUp = new AbortController();
    const { signal } = this.catchingUp;
    try {
      const { error } = await relayTurn(this.client, key, this.updates, signal);
      this.interruptedKey = undefined;
      if (error) this.updates.note(error.message);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async answer(blocks: ContentBlock[], content: PromptContent, signal: AbortSignal): Promise<Turn> {
    await this.turns.refresh();
    const { latest } = this.turns;
    const isRepeat = latest && (await this.repeats(latest, content));
    this.interruptedKey = undefined;
    if (!isRepeat && !this.allowSecrets) refuseSecrets(await secretsEmbeddedIn(blocks));
    const key = isRepeat ? latest.turn.key : await this.send(content, signal);
    return relayTurn(this.client, key, this.updates, signal);
  }

  /** Prompts carry no key, so one that equals the unanswered prompt before it is taken for the editor's retry. */
  private async repeats({ turn, request }: TurnReport, content: PromptContent): Promise<boolean> {
    const isUnanswered = isUnsettled(turn) || (turn.key === this.interruptedKey && turn.state !== 'not_sent');
    const isBeingStopped = turn.key === this.cancelledKey && turn.state !== 'unknown';
    return isUnanswered && !isBeingStopped && request !== undefined && hasSameContent(request, content);
  }

  private async send(content: PromptContent, signal: AbortSignal): Promise<string> {
    await this.outwaitLatest(signal);
    const { conversationUrl: conversation, latest, nextKey: key } = this.turns;
    // The first prompt may have opened a conversation. Starting another would split the session.
    if (!conversation && latest && isUnsettled(latest.turn)) throw failureOf(latest.turn);
    signal.throwIfAborted();
    if (content.prompt.trim() === `/${COMPACT.name}`) {
      if (!conversation) throw RequestError.invalidRequest(undefined, 'there is no conversation to compact yet');
      this.updates.note('ChatGPT sums the conversation up. The session then goes on in a new chat.');
      const turn = await this.client.compact(conversation, { key, signal });
      if (turn.key.startsWith(`${key}/`)) throw failureOf(turn);
      return key;
    }
    const { secrets = [] } = await this.client.ask({
      ...content,
      key,
      conversation,
      model: this.choiceOf('model'),
      effort: this.choiceOf('effort'),
      allowSecrets: this.allowSecrets,
    });
    for (const secret of secrets) {
      this.updates.note(`${describeSecret(secret)}, and is ${secret.leftOut ? 'left out' : 'sent all the same'}.`);
    }
    if (!latest && !conversation)
      this.updates.send({ sessionUpdate: 'session_info_update', title: titleFrom(content.prompt) });
    return key;
  }

  private async outwaitLatest(signal: AbortSignal): Promise<void> {
    const turn = this.turns.latest?.turn;
    if (!turn || !isUnderWay(turn.state)) return;
    this.updates.note('Waiting for the answer to the previous prompt to end.');
    for await (const event of this.client.stream(turn.key, { signal })) {
      if (event.type === 'progress') await explainWait(this.client, event.turn, this.updates);
    }
    await this.turns.refresh();
  }

  private async stopLatest(): Promise<void> {
    await this.turns.refresh();
    const turn = this.turns.latest?.turn;
    if (!turn || !isUnderWay(turn.state)) return;
    this.cancelledKey = turn.key;
    await this.client.stop(turn.key);
  }

  private conclude(turn: Turn): PromptResponse {
    const { key, state, conversationUrl, answer, error } = turn;
    const _meta = {
      tabtether: { key, conversationUrl, model: answer?.model, effort: answer?.effort, lossy: answer?.lossy },
    };
    if (state === 'done') return { stopReason: 'end_turn', _meta };
    if (state === 'stopped' || error?.code === 'cancelled') return { stopReason: 'cancelled', _meta };
    if (error) this.choices.learnFromRefusal(error);
    throw failureOf(turn);
  }
}
