// The only place where Send is pressed.

import { PERMIT_LIFETIME_MS } from '../../../shared/limits.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { Permit } from '../../../shared/wire/provider/replies.js';
import { isDelivered } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';
import { isSteer, isTemporary, lastPromptId } from './check-place.js';
import type { Context } from './context.js';
import { type FillContext, Filling } from './fill.js';

/** A temporary chat keeps its bootstrap key for all its turns, and a new chat may still have it when it is steered. */
function baselineOf(witnesses: Witnesses, { identity, draft }: Command<'dispatch'>): string | null | undefined {
  if (identity.namespace === 'chatgpt.conversation') return witnesses.exchanges().findLast(isDelivered)?.id;
  return isSteer(draft) || isTemporary(identity, draft) ? lastPromptId(witnesses) : null;
}

/** Gives up on a broker that does not answer, so that the page's other commands can go on. */
function arm({ link }: Context, request: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, PERMIT_LIFETIME_MS);
    link
      .call('arm', request)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export async function dispatch(context: FillContext, command: Command<'dispatch'>): Promise<ResultOf<'dispatch'>> {
  const { witnesses, documentId, watchers, picker } = context;
  const { identity, draft, attemptId, marker } = command;
  const filling = new Filling(context, identity, draft, marker);
  let nonce: string | undefined;
  let click: () => void;
  let watch: Watch;
  try {
    await filling.fill();
    const baseline = baselineOf(witnesses, command);
    // One clock stands still while the machine sleeps, and the other can be set back.
    const askedAt = [Date.now(), performance.now()] as const;
    nonce = crypto.randomUUID();
    const permit = Permit.safeParse(
      await arm(context, { attemptId, documentId, nonce, baseline, quota: witnesses.stream.quota() }),
    ).data;

    // From here to the click is one synchronous task: nothing can change between the checks and the press.
    if (permit?.nonce !== nonce) refuse('permit_expired', 'No permit came in time.');
    click = filling.check();
    if (baselineOf(witnesses, command) !== baseline)
      refuse('target_identity_changed', 'The conversation has moved on.');
    const age = Math.max(Math.abs(Date.now() - askedAt[0]), performance.now() - askedAt[1]);
    if (age >= PERMIT_LIFETIME_MS) refuse('permit_expired', 'The permit came too late to be used.');
    const conversationId = identity.namespace === 'chatgpt.conversation' ? identity.conversationId : undefined;
    watch = { attemptId, text: draft.text, marker, conversationId, baseline };
    watchers.notePress(watch);
  } catch (error) {
    const refusal = await filling.giveUp(error);
    return { kind: 'dispatch', attemptId, nonce, mutation: 'not_attempted', refusal };
  }
  // Outside the `try`: whatever the click does or throws, it is never reported as not attempted.
  click();
  void picker.afterPress(attemptId, () => watchers.locate(watch)?.exchange, isSteer(draft));
  return { kind: 'dispatch', attemptId, nonce, mutation: 'attempted' };
}
