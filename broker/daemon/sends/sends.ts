import { describeError, toErrorInfo } from '../../../shared/errors.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ComposerContent, ComposerTrouble, Draft } from '../../../shared/wire/provider/command-parts.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import { COMMANDS } from '../../../shared/wire/provider/commands.js';
import type { ProviderParams } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Pacing } from '../blocks/pacing.js';
import { writeOnceThereIsRoom } from '../journal/full-disk.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import { Lanes } from '../lanes.js';
import type { Slots } from '../live/slots.js';
import type { Binding } from '../providers/binding.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { TOPICS } from '../signals.js';
import type { Freshness } from '../targets/freshness.js';
import { isIn, isPressed } from '../turns/phases.js';
import { offer, revoke } from '../turns/transitions.js';
import { Choices } from './choices.js';
import { fenceOf } from './fence.js';
import { Leftovers, printOf } from './leftovers.js';
import { draftOf } from './message.js';
import { Permits } from './permit.js';
import { stash } from './persons-draft.js';

const UPLOAD_MS_PER_FILE = 120_000;
/** A slow line: 100 KB a second. */
const UPLOAD_BYTES_PER_MS = 100;
const TYPED_CHARACTERS_PER_MS = 50;
/** Well inside the time for which a page waits for its permit. */
const ANSWER_WAIT_MS = 2000;
/** A saved draft can come back while the one before it is being replaced. */
const MAX_REPLACEMENTS = 3;

/** A stale page does not know how its conversation ends, so it must not refuse for that. It gets no permit anyway. */
function withoutLastMessage({ fence, ...draft }: Draft): Draft {
  const page = fence.page.shows === 'conversation' ? { ...fence.page, lastPromptId: undefined } : fence.page;
  return { ...draft, ifLastMessage: undefined, fence: { ...fence, page } };
}

/** The one way to press Send. */
export class Sends {
  readonly leftovers: Leftovers;
  readonly choices: Choices;
  private readonly permits: Permits;
  private readonly newChats = new Lanes();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly slots: Slots,
    blocks: Blocks,
    pacing: Pacing,
    freshness: Freshness,
  ) {
    this.leftovers = new Leftovers(base.journal);
    this.choices = new Choices(base.journal, registry);
    this.permits = new Permits(base.journal, registry, blocks, pacing, freshness);
  }

  /** Waits briefly until ChatGPT has taken or refused the account's last press, so that one refusal stops the others. */
  async arm(providerId: string, request: ProviderParams<'arm'>): Promise<{ nonce: string }> {
    const account = this.registry.accountOfProvider(providerId);
    const isFree = (): boolean => !this.slots.isPressUnanswered(account, request.attemptId);
    const endAt = performance.now() + ANSWER_WAIT_MS;
    while (!isFree() && performance.now() < endAt) {
      await this.base.signals.until([TOPICS.queue], isFree, { timeoutMs: Math.ceil(endAt - performance.now()) });
    }
    return this.permits.arm(providerId, request);
  }

  settle(report: ResultOf<'dispatch'>): void {
    this.permits.settle(report);
  }

  /** For an attempt whose dispatch died with the last broker. A page that still asks for the permit is refused. */
  revokeStranded(key: string): Promise<void> {
    const { journal } = this.base;
    const error = describeError('broker_unavailable', 'The broker stopped before Send was pressed.');
    return writeOnceThereIsRoom(this.base, () => {
      const turn = journal.turns.get(key);
      if (isIn(turn, 'filling')) revoke(journal, turn, error, true);
    }).catch((failure: unknown) => this.base.log.fault('revoking an attempt', failure));
  }

  /** Types without sending. Throws the page's refusal. */
  prepare(binding: Binding, identity: Identity, draft: Draft): Promise<void> {
    return this.inTurn(binding, identity, async () => {
      if (draft.mode !== 'resume') this.leftovers.expect(identity, draft.text, []);
      const refusal = await this.fill(binding, identity, draft, async (draft) => {
        return (await binding.run({ kind: 'prepare', identity, draft }, this.extraMsFor(draft))).refusal;
      });
      if (refusal) throw new TabTrouble(refusal, binding.provider, binding.tab);
    });
  }

  /**
   * Resolves once a permit is out, or the turn is no longer to be sent. Throws only when it is certain that none is.
   * A stale page gets no permit: it is used only to take a draft out of the way before it is loaded again.
   */
  dispatch(key: string, binding: Binding, identity: Identity): Promise<void> {
    const { turns } = this.base.journal;
    return this.inTurn(binding, identity, async () => {
      const before = turns.get(key);
      if (!isIn(before, 'queued', 'filling')) return;
      const fence = fenceOf(this.base.journal, { ...before, identity });
      const whole = draftOf(this.base.journal, before, fence);
      const first = binding.isStale ? withoutLastMessage(whole) : whole;
      const attemptId = attemptIdOf(this.offer(before, binding, identity, first));
      const press = async (draft: Draft): Promise<ComposerTrouble | undefined> => {
        const order = { kind: 'dispatch', identity, draft, attemptId, marker: before.request.marker } as const;
        const { refusal, nonce } = await binding.run(order, this.extraMsFor(draft));
        // An attempt that has asked for its permit is used up.
        return nonce === undefined ? refusal : refusal && { ...refusal, found: undefined };
      };
      const save = (found: ComposerContent) =>
        stash(this.base.journal, turns.get(key), binding.provider, identity, found);
      let draftLeft = true;
      try {
        const refusal = await this.fill(binding, identity, first, press, save);
        if (!refusal) return;
        draftLeft = refusal.draftLeft ?? false;
        throw new TabTrouble(refusal, binding.provider, binding.tab);
      } catch (error) {
        if (isPressed(turns.get(key))) return;
        // It is not `not_attempted` until the revocation is committed.
        await writeOnceThereIsRoom(this.base, () => {
          if (turns.get(key).offer) revoke(this.base.journal, turns.get(key), toErrorInfo(error), draftLeft);
        });
        throw error;
      }
    });
  }

  private offer(
    turn: TurnRecord,
    { provider, documentId, isStale }: Binding,
    identity: Identity,
    draft: Draft,
  ): TurnRecord {
    const { journal } = this.base;
    const changes = {
      offer: { providerId: provider.id, documentId, isStale: isStale || undefined },
      owner: { account: this.registry.accountOfProvider(provider.id), providerId: provider.id },
      textPrint: printOf(draft.text),
      ...(identity.namespace === 'chatgpt.conversation' && {
        identity,
        conversationId: identity.conversationId,
        conversationUrl: identity.canonicalUrl,
      }),
    };
    return journal.db.transaction(() => {
      const fileNames = draft.files.map(({ name }) => name);
      if (draft.mode !== 'resume') this.leftovers.expect(identity, draft.text, fileNames);
      return offer(journal, turn, changes);
    });
  }

  /** The page overwrites only a draft that the broker names: our own leftover, or one that is safe in the journal. */
  private async fill(
    binding: Binding,
    identity: Identity,
    asked: Draft,
    attempt: (draft: Draft) => Promise<ComposerTrouble | undefined>,
    save?: (found: ComposerContent) => boolean,
  ): Promise<ComposerTrouble | undefined> {
    const draft = { ...asked, swaps: this.choices.swapsFor(binding) };
    let refusal = await attempt(draft);
    for (let round = 0; refusal?.found && round < MAX_REPLACEMENTS; round++) {
      const { found } = refusal;
      if (!this.leftovers.isOurs(identity, found, [binding.provider]) && !save?.(found)) break;
      refusal = await attempt({ ...draft, replaces: found });
    }
    return refusal;
  }

  /** A browser's new chats share one saved draft, so they are filled one at a time. */
  inTurn<Value>(binding: Binding, identity: Identity, work: () => Promise<Value>): Promise<Value> {
    return identity.namespace === 'chatgpt.bootstrap' ? this.newChats.run(binding.provider.id, work) : work();
  }

  private extraMsFor({ text, files }: Draft): number {
    const uploadMs = files.reduce((sum, { size }) => sum + UPLOAD_MS_PER_FILE + size / UPLOAD_BYTES_PER_MS, 0);
    const { loadMs } = this.base.settings.config.timing;
    return Math.max(loadMs - COMMANDS.dispatch.deadlineMs, 0) + text.length / TYPED_CHARACTERS_PER_MS + uploadMs;
  }
}
