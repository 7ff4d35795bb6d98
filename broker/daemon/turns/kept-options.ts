// A conversation keeps its model, its effort, and a tool that has asked a question back, until a turn names another.
import type { ComposerOptions } from '../../../shared/wire/composer-options.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import { conversationOf } from './destination.js';
import { newestResendOf } from './resends.js';

/** More steers than this in a row are unheard of. */
const TURNS_LOOKED_AT = 50;

/** A steer sets no options, and a turn that never arrived has changed nothing. */
const counts = ({ request, state, confirmedAt }: TurnRecord): boolean =>
  request.steers === undefined && (confirmedAt !== undefined || (state !== 'not_sent' && state !== 'failed'));

/** The conversation's newest turn so far, sent or not. `after` is the turn that a follow-up names. */
function newestTurn({ turns }: Journal, identity: Identity | undefined, after: string | undefined) {
  const named = after === undefined ? undefined : newestResendOf(turns, turns.get(after));
  const before = named?.request.steers === undefined ? named : turns.get(named.request.steers);
  const conversation = identity ?? (before && conversationOf(before));
  if (conversation?.namespace !== 'chatgpt.conversation') return identity ? undefined : before;
  return turns.list({ conversationId: conversation.conversationId }, TURNS_LOOKED_AT).find(counts);
}

export function keptChoices(
  journal: Journal,
  identity: Identity | undefined,
  after?: string,
): Pick<ComposerOptions, 'model' | 'effort'> {
  const { model, effort } = newestTurn(journal, identity, after)?.request ?? {};
  return { model, effort };
}

/** Research often asks a question before it starts. The reply to that must carry the tool, or no report comes. */
export function keptTool(
  { turns, texts }: Journal,
  { request }: TurnRecord,
  identity: Identity,
): ComposerOptions['tool'] {
  if (request.tool ?? request.app ?? request.steers) return undefined;
  const before = request.after === undefined ? undefined : newestResendOf(turns, turns.get(request.after));
  const isLasting = identity.namespace === 'chatgpt.conversation';
  const last = isLasting ? turns.lastDeliveredIn(identity.conversationId) : request.temporary ? before : undefined;
  return last?.request.tool === 'research' && texts.get(last, 'answer')?.toolIgnored ? 'research' : undefined;
}
