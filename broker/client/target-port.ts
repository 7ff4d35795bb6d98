import { hasCode, isWrongCall, TabtetherError, toErrorInfo } from '../../shared/errors.js';
import type { Identity } from '../../shared/wire/identity.js';
import type { Method, Params, Result } from '../../shared/wire/methods.js';
import type { Observation } from '../../shared/wire/page-reports.js';
import type { SendMode } from '../../shared/wire/provider/command-parts.js';
import {
  type DispatchResult,
  type Inventory,
  type PrepareResult,
  reasonFor,
  type TargetFailure,
  type TargetOutcome,
} from '../../shared/wire/target-port.js';
import type { Channel } from './channel.js';
import { describeSecret, screenText } from './files/screen.js';

interface SendOptions {
  mode?: SendMode;
  model?: string;
  effort?: string;
  /** Without it, a prompt that holds a secret is refused as `secret_found`. */
  allowSecrets?: boolean;
}

export interface Target {
  readonly targetId: string;
  readonly identity: Identity;
  observe(options?: { includeUserHistory?: boolean; includePageText?: boolean }): Promise<Observation>;
  /** Types the prompt, and says `ready` only if `dispatch` would go. It can never send. */
  prepare(prompt: string, options?: SendOptions): Promise<PrepareResult>;
  /** Presses Send at most once for a key, and says `not_attempted` only if that is certain. */
  dispatch(prompt: string, options?: SendOptions & { key?: string }): Promise<DispatchResult>;
}

export type TargetResult =
  | { state: 'ready'; target: Target; observation?: Observation }
  | { state: 'unavailable'; failure: TargetFailure; observation?: Observation };

interface Caller {
  clientId?: string;
  account?: string;
}

/** Conversations as a supervisor sees them: find or open one, look at it, send to it. */
export class TargetPort {
  private isClosed = false;

  constructor(
    private readonly sharedChannel: Channel,
    private readonly caller: Caller,
  ) {}

  async inventory(): Promise<Inventory> {
    return this.call('target_inventory', this.caller);
  }

  async ensureExact(identity: Identity, options: { createIfMissing?: boolean } = {}): Promise<TargetResult> {
    const { createIfMissing } = options;
    return this.toResult(this.call('target_ensure', { ...this.caller, identity, createIfMissing }));
  }

  async openBootstrap(projectUrl: string, bootstrapKey: string): Promise<TargetResult> {
    return this.ensureExact({ namespace: 'chatgpt.bootstrap', bootstrapKey, projectUrl }, { createIfMissing: true });
  }

  async findBySubmittedMarker(
    marker: string,
    bootstrapKey?: string,
    betweenObservations?: () => unknown,
  ): Promise<TargetResult[]> {
    const found = new Map<string, TargetResult>();
    const search = { ...this.caller, marker, bootstrapKey, limit: betweenObservations ? 1 : undefined };
    for (let after: string | undefined; ; await betweenObservations?.()) {
      const { matches, next } = await this.call('target_find_marker', { ...search, after });
      for (const match of matches)
        if (match.state === 'ready') found.set(match.target.targetId, await this.toResult(match));
      if (next === undefined) return [...found.values()];
      after = next;
    }
  }

  async promoteBootstrap(targetId: string, identity: Identity): Promise<TargetResult> {
    return this.toResult(this.call('target_promote', { ...this.caller, targetId, identity }));
  }

  /** Releases this client's targets other than the ones named. */
  async cleanup(activeResourceKeys: Iterable<string>): Promise<void> {
    await this.call('target_cleanup', { ...this.caller, keep: [...activeResourceKeys] });
  }

  async release(targetId: string): Promise<void> {
    await this.call('target_release', { ...this.caller, targetId });
  }

  /** Ends this client's use of the port. Tabs and turns are left as they are. */
  async close(): Promise<void> {
    this.isClosed = true;
  }

  private get channel(): Channel {
    if (this.isClosed) throw withCode(new TabtetherError('client_closed', 'The target port is closed.'));
    return this.sharedChannel;
  }

  private async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return this.channel.call(method, params).catch((error: unknown) => Promise.reject(withCode(error)));
  }

  private async toResult(pending: TargetOutcome | Promise<TargetOutcome>): Promise<TargetResult> {
    try {
      const outcome = await pending;
      return outcome.state === 'ready' ? { ...outcome, target: this.toTarget(outcome.target) } : outcome;
    } catch (error) {
      if (!isBrokerLoss(error)) throw error;
      return { state: 'unavailable', failure: { ...toErrorInfo(error), phase: 'pre_mutation', failoverSafe: false } };
    }
  }

  private toTarget({ targetId, identity }: Pick<Target, 'targetId' | 'identity'>): Target {
    const onTarget = { ...this.caller, targetId };
    return {
      targetId,
      identity,
      observe: async ({ includeUserHistory, includePageText } = {}) =>
        this.call('target_observe', { ...onTarget, includeUserHistory, includePageText }),
      prepare: async (prompt, { mode, model, effort, allowSecrets } = {}) => {
        const refusal = await refusalOf(prompt, allowSecrets);
        if (refusal) return { ready: false, ...refusal };
        return this.call('target_prepare', { ...onTarget, prompt, mode, model, effort }).catch((error: unknown) => {
          if (!isBrokerLoss(error)) throw error;
          return { ready: false, ...reasonFor(error.code) };
        });
      },
      dispatch: async (prompt, { mode, key, model, effort, allowSecrets } = {}) => {
        const refusal = await refusalOf(prompt, allowSecrets);
        if (refusal) return refuseDispatch(this.channel, refusal, key);
        return dispatch(this.channel, { ...onTarget, prompt, mode, key, model, effort });
      },
    };
  }
}

/** Supervisors read a thrown error's code from the start of its message, in upper case. */
function withCode(error: unknown): TabtetherError {
  const info = toErrorInfo(error);
  const start = `${info.code.toUpperCase()}: `;
  return TabtetherError.from({
    ...info,
    message: info.message.startsWith(start) ? info.message : start + info.message,
  });
}

function isBrokerLoss(error: unknown): error is TabtetherError {
  return hasCode(error, 'outcome_unknown', 'broker_unavailable', 'broker_unresponsive');
}

interface Refusal {
  reasonCode: 'secret_found';
  /** The line, and the kind of secret. */
  cause: string;
}

/** A prompt that is no string is left for the broker to refuse. */
async function refusalOf(prompt: unknown, allowSecrets?: boolean): Promise<Refusal | undefined> {
  const [secret] = typeof prompt === 'string' && allowSecrets !== true ? await screenText(prompt) : [];
  return secret && { reasonCode: 'secret_found', cause: describeSecret(secret) };
}

/** This call presses nothing, but an earlier one may have pressed for a key of the caller's. */
async function refuseDispatch(channel: Channel, refusal: Refusal, key?: string): Promise<DispatchResult> {
  const refused = { mutation: 'not_attempted', ...refusal, key: key ?? crypto.randomUUID() } as const;
  if (key === undefined) return refused;
  try {
    // `target_settle` would bar an unused key, which must stay free for the prompt without its secret.
    await channel.call('show', { key });
    const earlier = await channel.call('target_settle', { key });
    return earlier.mutation === 'attempted' ? earlier : refused;
  } catch (error) {
    if (hasCode(error, 'key_unknown')) return refused;
    if (isWrongCall(toErrorInfo(error).code)) throw withCode(error);
    return { mutation: 'attempted', confirmed: false, key };
  }
}

async function dispatch(channel: Channel, params: Params<'target_dispatch'>): Promise<DispatchResult> {
  const key = params.key ?? crypto.randomUUID();
  // A key of the caller's may have been pressed by an earlier call.
  let mayHavePressed = params.key !== undefined;
  try {
    // A broker that is already frozen or gone is found out while it is still certain that nothing was sent.
    await channel.call('health', {});
    const connection = await channel.open();
    mayHavePressed = true;
    return await connection.call('target_dispatch', { ...params, key }).catch((error: unknown) => {
      // The key was not journaled. If nobody else knows it, no other call can press for it.
      if (hasCode(error, 'journal_write_failed', 'journal_lost')) mayHavePressed = params.key !== undefined;
      if (!isBrokerLoss(error)) throw error;
      return channel.call('target_settle', { key });
    });
  } catch (error) {
    const { code } = toErrorInfo(error);
    if (isWrongCall(code)) throw withCode(error);
    return mayHavePressed
      ? { mutation: 'attempted', confirmed: false, key }
      : { mutation: 'not_attempted', ...reasonFor(code), key };
  }
}
