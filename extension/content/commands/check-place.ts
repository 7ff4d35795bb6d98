// Whether a prompt that is sent here and now goes where it is meant to. Asked before filling, and again at the click.

import { placeOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Draft, Watch } from '../../../shared/wire/provider/command-parts.js';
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

export const isSteer = ({ fence }: Draft): boolean => fence.page.shows === 'running_turn';

/** A steer may go while its new chat has no id yet, since the running turn itself proves the place. */
export const isAtTarget = (witnesses: Witnesses, identity: Identity, draft: Draft): boolean =>
  isSteer(draft) ? witnesses.shows(identity) : witnesses.sendsTo(identity);

function checkIdle(witnesses: Witnesses, { mode }: Draft): void {
  const last = witnesses.exchanges().at(-1);
  const isBusy = mode === 'recover' ? witnesses.isLive(last) : witnesses.isGenerating(last);
  if (isBusy || witnesses.page.stopButton())
    refuse(mode === 'recover' ? 'provider_recovery_stop_pending' : 'provider_busy', 'ChatGPT is still answering.');
}

function checkLastMessage(witnesses: Witnesses, { ifLastMessage }: Draft): void {
  const last = witnesses.exchanges().at(-1);
  const lastIds = [last?.id, last?.heard?.replyId, last?.heard?.answer?.messageId];
  if (ifLastMessage && ![...lastIds, last?.shown?.replyId()].includes(ifLastMessage))
    refuse('conversation_moved', `The conversation's last message is not ${ifLastMessage}.`);
}

function checkLastPrompt(witnesses: Witnesses, wanted: string | null | undefined): void {
  if (wanted !== undefined && lastPromptId(witnesses) !== wanted)
    refuse('conversation_moved', 'The conversation no longer ends with the prompt that this one is to follow.');
}

/** The stream remembers a message after the page has left its chat, so it must be among the present exchanges. */
function holds({ witnesses, watchers }: Context, watch: Watch): boolean {
  const id = watchers.locate(watch)?.exchange.id;
  return id !== undefined && witnesses.isTemporary() && witnesses.exchanges().some((one) => one.id === id);
}

function checkFence(context: Context, identity: Identity, draft: Draft): undefined {
  const { witnesses } = context;
  const fence = draft.fence.page;
  if (fence.shows === 'temporary_chat' && !holds(context, fence.holding))
    refuse('temporary_chat_lost', 'The tab no longer shows the temporary chat that this turn follows up.');
  if (isTemporary(identity, draft) && placeOf(witnesses.page.url()).kind === 'new')
    refuse('temporary_unavailable', 'ChatGPT shows a lasting chat in place of the temporary one.');
  if (!isAtTarget(witnesses, identity, draft) || !context.isCurrent())
    refuse('target_identity_changed', 'The tab no longer shows the target.');
  if (fence.shows === 'running_turn') return void checkSteerable(context, fence.turn);
  checkIdle(witnesses, draft);
  switch (fence.shows) {
    case 'empty_chat':
      return void checkLastPrompt(witnesses, null);
    case 'conversation':
      return void checkLastPrompt(witnesses, fence.lastPromptId);
    case 'temporary_chat':
      return;
    default:
      return fence satisfies never;
  }
}

export function checkPlace(context: Context, identity: Identity, draft: Draft): Composer {
  const { witnesses } = context;
  const { page } = witnesses;
  const { fingerprint } = draft.fence;
  const blocker = witnesses.blocker();
  // The account comes first: another one also gets "cannot load", which would hide the cause.
  if (fingerprint && (page.fingerprint() ?? fingerprint) !== fingerprint)
    refuse('account_changed', 'ChatGPT is signed in to another account than the one that this turn is for.');
  if (blocker) throw new Refused(blocker);
  checkFence(context, identity, draft);
  checkLastMessage(witnesses, draft);
  if (!witnesses.layout()) refuse('layout_unknown', "The page's layout is not one that tabtether knows.");
  return page.composer() ?? refuse('composer_missing', 'The page shows no composer.');
}
