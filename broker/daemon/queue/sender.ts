import { hasCode, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import { lookInOpenTabs, watchIn } from '../follow/search.js';
import type { TurnRecord } from '../journal/records.js';
import type { Provider } from '../providers/provider.js';
import { storePromptFile } from '../sends/message.js';
import { TOPICS } from '../signals.js';
import type { Binding } from '../targets/binding.js';
import type { Opening } from '../targets/opener.js';
import { TabTrouble } from '../targets/readiness.js';
import type { Parts } from '../turns/parts.js';
import { endUnsent } from '../turns/transitions.js';
import type { Hold } from './holds.js';
import { retryRuleFor } from './retry-rules.js';

/** A page that has refused this often may only be out of date. */
const REPEATS_BEFORE_RELOAD = 3;
/** In units of `retryMs`. */
const DRAFT_RETURN_PAUSES = 5;

/** Takes one queued turn as far as its permit, or decides when it is tried again. It never throws. */
export async function sendQueued(parts: Parts, key: string, provider: Provider, identity: Identity): Promise<void> {
  try {
    await send(parts, parts.journal.turns.get(key), provider, identity);
    parts.holds.byTurn.delete(key);
    parts.holds.clearProvider(provider.id, 'sent');
  } catch (error) {
    await decide(parts, key, provider, error).catch((failure: unknown) => {
      parts.log.fault('putting a turn back', failure);
      parts.holds.place(key, provider.id, failure);
    });
  }
}

async function send(parts: Parts, turn: TurnRecord, provider: Provider, identity: Identity): Promise<void> {
  const { targets, sends, holds } = parts;
  const { key, request } = turn;
  if (turn.draftLeft && request.marker) {
    // A person may have pressed Send on the draft that an earlier attempt left.
    const status = (await lookInOpenTabs(parts, turn))?.status;
    if (parts.journal.turns.get(key).state !== 'queued') return;
    if (status === 'pending') throw new TabtetherError('provider_busy', 'The prompt is being sent by hand.');
  }
  const hold = holds.byTurn.get(key);
  const isStale = (document: DocumentState): boolean => {
    // The notice may be about another model. Only a fresh page can cap this turn's.
    if (document.blocker?.code === 'usage_cap') return true;
    if (hold?.documentId === document.documentId) return mayBeOutOfDate(parts, hold, document, identity);
    if (request.ifLastMessage && document.loadedAt < turn.createdAt) return true;
    return targets.isBehind(document, identity);
  };
  const how: Opening = {
    need: 'write',
    create: true,
    ownedOnly: true,
    unused: true,
    clientId: request.clientId,
    isStale,
  };
  await targets.use(provider, identity, how, async (binding) => {
    holds.clearProvider(provider.id, 'opened');
    await awaitSavedDraft(parts, hold, binding);
    refuseIfUnchanged(hold, binding);
    await sends.dispatch(key, binding, identity).catch(async (error: unknown) => {
      if (hasCode(error, 'already_delivered')) await watchIn(parts, key, binding, { stay: true });
      throw error;
    });
  });
}

/** A person's draft and another's answer last long, so their pages are left alone for long. */
function mayBeOutOfDate({ settings }: Parts, hold: Hold, document: DocumentState, identity: Identity): boolean {
  const isOld = Date.now() - document.loadedAt >= settings.config.timing.silenceMs;
  if (hold.repeats < REPEATS_BEFORE_RELOAD) return false;
  if (hold.error.code === 'provider_busy') return isOld;
  if (hold.error.code !== 'composer_not_empty') return true;
  // A new chat shows only a copy of the draft, which the person may have cleared in another tab.
  return document.hasDraft && (isOld || identity.namespace === 'chatgpt.bootstrap');
}

/** After a reload, an empty composer does not show that the draft is gone: it can come back seconds late. */
async function awaitSavedDraft({ signals, settings }: Parts, hold: Hold | undefined, binding: Binding): Promise<void> {
  if (hold?.error.code !== 'composer_not_empty' || hold.documentId === binding.documentId) return;
  const deadlineMs = settings.config.timing.retryMs * DRAFT_RETURN_PAUSES;
  await signals.until([TOPICS.providers], () => !binding.tab || binding.tab.document?.hasDraft, { deadlineMs });
}

/** Spares the journal an attempt for each try while a person is still typing, or an answer is still running. */
function refuseIfUnchanged(hold: Hold | undefined, { tab, provider, documentId }: Binding): void {
  if (hold?.documentId !== documentId || !tab?.document) return;
  const { code } = hold.error;
  const { hasDraft, isGenerating } = tab.document;
  const isUnchanged = (code === 'composer_not_empty' && hasDraft) || (code === 'provider_busy' && isGenerating);
  if (isUnchanged) throw new TabTrouble(hold.error, provider, tab);
}

async function decide(parts: Parts, key: string, provider: Provider, cause: unknown): Promise<void> {
  const { journal, holds, pacing, registry } = parts;
  const turn = journal.turns.get(key);
  if (turn.state !== 'queued') return;
  const error = toErrorInfo(cause);
  if (error.code === 'internal_error') parts.log.fault('sending', cause);
  if (error.code === 'prompt_became_attachment' && !turn.promptFile) return attachPrompt(parts, turn);
  if (cause instanceof TabTrouble && (error.code === 'rate_limit' || error.code === 'usage_cap')) {
    return pacing.noteLimit(cause, registry.accountOfProvider(provider.id), turn.request.model);
  }
  const { repeats, waitingFor } = holds.place(key, provider.id, cause);
  const mayWait = error.code !== 'composer_not_empty' || turn.request.draft !== 'fail';
  if (!mayWait || repeats >= retryRuleFor(error.code).tries) endUnsent(journal, turn, error);
  else if (repeats === 1 && waitingFor !== 'browser' && waitingFor !== 'pacing') {
    journal.events.append({ type: 'waiting', detail: { waitingFor, code: error.code } }, turn);
  }
}

async function attachPrompt({ journal, files }: Parts, turn: TurnRecord): Promise<void> {
  const promptFile = await storePromptFile(files, journal.texts.get(turn, 'prompt') ?? '');
  const now = journal.turns.get(turn.key);
  if (now.state !== 'queued') return;
  journal.db.transaction(() => journal.texts.keepFiles(journal.turns.change(now, { promptFile }), [promptFile]));
}
