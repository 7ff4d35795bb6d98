import type { ErrorInfo } from '../../../../shared/errors.js';
import { describeError } from '../../../../shared/errors.js';
import { blocksOthers, ruleFor } from '../../../../shared/troubles.js';
import type { Attention } from '../../../../shared/wire/status.js';
import type { TurnRecord } from '../../journal/records.js';
import type { Provider } from '../../providers/provider.js';
import { isSignedIn } from '../../providers/registry.js';
import { isClear } from '../../providers/tabs.js';
import { isResendable } from '../../turns/resends.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'registry' | 'progressStore' | 'blocks'>;

const MAX_OF_A_KIND = 20;
const REFUSALS_LOOKED_AT = 50;
const REFUSAL_SHOWN_MS = 24 * 60 * 60_000;
const BY_HAND = {
  code: 'manual',
  message: 'A turn waits for you to paste and send its text.',
  fix: '`tabtether show KEY` gives the text, and `tabtether cancel KEY` withdraws it.',
};

function item({ code, message, fix }: Omit<ErrorInfo, 'retryable'>, where: Partial<Attention> = {}): Attention {
  return { code, message, fix, ...where };
}

/** Goes by the newest page, because an older one goes on showing a sign-out after its cause has gone. */
function signInOf({ blocks }: Uses, { id: providerId, tabs }: Provider): Attention | undefined {
  const block = blocks.ofSignIn(providerId);
  const isCleared = tabs.some(
    ({ document }) => document && isClear(document) && document.loadedAt > (block?.since ?? 0),
  );
  if (block && !isCleared)
    return item(block.error, { providerId, tabId: tabs.find(({ tabId }) => tabId === block.tabId)?.tabId });
  const tab = isSignedIn(tabs) === false && tabs.findLast(({ document }) => document?.blocker?.code === 'signed_out');
  return tab
    ? item(describeError('signed_out', tab.document?.blocker?.message ?? ''), { providerId, tabId: tab.tabId })
    : undefined;
}

function needOf({ blocks, progressStore }: Uses, turn: TurnRecord): Attention | undefined {
  const { key, state, request, conversationUrl } = turn;
  const block = blocks.ofTurn(key);
  if (block && ruleFor(block.error.code).needsPerson) {
    return item(block.error, { key, providerId: block.providerId, tabId: block.tabId, conversationUrl });
  }
  if (state === 'unknown' && turn.error) return item(turn.error, { key, conversationUrl });
  if (state === 'queued' && request.manual) return item(BY_HAND, { key, conversationUrl });
  const { shownWait, binding } = progressStore.find(key) ?? {};
  const error = shownWait?.error;
  // A queued turn that is only behind such a turn repeats its error.
  const isOwn = state !== 'queued' || shownWait?.waitingFor === 'login' || error?.code === 'predecessor_failed';
  if (!error || !isOwn || !ruleFor(error.code).needsPerson || blocksOthers(error.code)) return undefined;
  return item(error, { key, providerId: binding?.provider.id, tabId: binding?.tab?.tabId, conversationUrl });
}

/** Such a turn has ended, so nothing else would bring it to the person's notice. */
function refusalsIn({ journal }: Uses): Attention[] {
  const failed = journal.turns.list({ states: ['failed'] }, REFUSALS_LOOKED_AT);
  const isOpen = (turn: TurnRecord): boolean =>
    !!turn.refused && isResendable(turn) && Date.now() - (turn.endedAt ?? 0) < REFUSAL_SHOWN_MS;
  return failed
    .filter(isOpen)
    .slice(0, MAX_OF_A_KIND)
    .map(({ key, error }) => ({
      code: 'refused',
      message: `ChatGPT refused a prompt. ${error?.message ?? ''}`.trim(),
      fix: '`tabtether resend KEY` sends it again.',
      key,
    }));
}

/** What needs a person now. */
export function attentionOf(uses: Uses): Attention[] {
  const { registry, blocks, journal } = uses;
  const accounts = blocks.onAccount().map(({ error, until, providerId, tabId }) => {
    const tab =
      providerId === undefined || tabId === undefined ? undefined : registry.connection(providerId)?.tab(tabId);
    return item(error, { providerId, tabId: tab?.tabId, until: new Date(until).toISOString() });
  });
  const browsers = registry
    .connected()
    .flatMap((provider) => signInOf(uses, provider) ?? [])
    .filter(({ code }) => !accounts.some((other) => other.code === code));
  const counts = new Map<string, number>();
  const turns = journal.turns
    .unsettled()
    .toReversed()
    .flatMap((turn) => {
      const need = needOf(uses, turn);
      if (need) counts.set(need.code, (counts.get(need.code) ?? 0) + 1);
      return need && (counts.get(need.code) ?? 0) <= MAX_OF_A_KIND ? need : [];
    });
  const faults = [journal.custody.fault(), journal.db.failure].flatMap((fault) => (fault ? item(fault) : []));
  return [
    ...faults,
    ...registry.otherBuilds.attention(),
    ...browsers,
    ...accounts,
    ...turns.reverse(),
    ...refusalsIn(uses),
  ];
}
