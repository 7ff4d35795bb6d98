// Whether a prompt that is sent here and now goes where it is meant to. Asked before filling, and again at the click.

import { placeOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Draft } from '../../../shared/wire/provider/command-parts.js';
import { isDelivered } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import type { Composer } from '../page/page.js';
import { Refused, refuse } from '../refuse.js';
import type { Context } from './context.js';
import { checkSteerable } from './steer.js';

/** Of the last delivered prompt: null if there is none, and absent if the page does not show it. */
export function lastPromptId(witnesses: Witnesses): string | null | undefined {
  const last = witnesses.exchanges().findLast(isDelivered);
  return last ? last.id : null;
}

export function isTemporary(identity: Identity, draft: Draft): boolean {
  const isByAddress = identity.namespace === 'chatgpt.bootstrap' && placeOf(identity.projectUrl).kind === 'temporary';
  return isByAddress || !!draft.temporary;
}

/** A running turn proves the place by itself, even while its new chat has no id. */
export const isAtTarget = (witnesses: Witnesses, identity: Identity, draft: Draft): boolean =>
  draft.steers ? witnesses.shows(identity) : witnesses.sendsTo(identity);

function checkIdle(witnesses: Witnesses, { mode }: Draft): void {
  const last = witnesses.exchanges().at(-1);
  const isBusy = mode === 'recover' ? witnesses.isLive(last) : witnesses.isGenerating(last);
  if (isBusy || witnesses.page.stopButton())
    refuse(mode === 'recover' ? 'provider_recovery_stop_pending' : 'provider_busy', 'ChatGPT is still answering.');
}

function checkLastMessage(witnesses: Witnesses, { ifLastMessage, follows }: Draft): void {
  const last = witnesses.exchanges().at(-1);
  const lastIds = [last?.id, last?.heard?.replyId, last?.heard?.answer?.messageId];
  if (ifLastMessage && ![...lastIds, last?.shown?.replyId()].includes(ifLastMessage))
    refuse('conversation_moved', `The conversation's last message is not ${ifLastMessage}.`);
  if (follows !== undefined && lastPromptId(witnesses) !== follows)
    refuse('conversation_moved', 'The conversation no longer ends with the prompt that this one is to follow.');
}

export function checkPlace(context: Context, identity: Identity, draft: Draft): Composer {
  const { witnesses, isCurrent } = context;
  const { page } = witnesses;
  const blocker = witnesses.blocker();
  // Another account cannot load the conversation either, and that would hide the cause.
  if (draft.fingerprint && (page.fingerprint() ?? draft.fingerprint) !== draft.fingerprint)
    refuse('account_changed', 'ChatGPT is signed in to another account than the one that this turn is for.');
  if (blocker) throw new Refused(blocker);
  if (isTemporary(identity, draft) && placeOf(page.url()).kind === 'new')
    refuse('temporary_unavailable', 'ChatGPT shows a lasting chat in place of the temporary one.');
  if (!isAtTarget(witnesses, identity, draft) || !isCurrent())
    refuse('target_identity_changed', 'The tab no longer shows the target.');
  if (draft.steers) checkSteerable(context, draft.steers);
  else checkIdle(witnesses, draft);
  checkLastMessage(witnesses, draft);
  if (!page.layout()) refuse('layout_unknown', "The page's layout is not one that tabtether knows.");
  return page.composer() ?? refuse('composer_missing', 'The page shows no composer.');
}
