import { describeError, type ErrorInfo } from '../../../shared/errors.js';
import type { Attention } from '../../../shared/wire/status.js';
import { isSignedIn } from '../providers/registry.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'registry' | 'pacing' | 'holds'>;

const MAX_OF_A_KIND = 20;
/** These pass without anyone's help. */
const PASSING = ['provider_busy', 'provider_recovery_stop_pending', 'already_delivered'];

const item = ({ code, message, fix }: ErrorInfo, where: Partial<Attention> = {}): Attention => ({
  code,
  message,
  fix,
  ...where,
});

/** What needs a person now. */
export function attentionOf({ registry, holds, pacing, journal }: Uses): Attention[] {
  const browsers = registry.connected().flatMap(({ id: providerId, tabs }) => {
    const isHeld = holds.signInHold(providerId)?.error.code;
    const code = isSignedIn(tabs) === false ? 'signed_out' : isHeld;
    const tab = code && tabs.findLast(({ document }) => document?.blocker?.code === code);
    const blocker = tab ? tab.document?.blocker : undefined;
    return tab && blocker ? item(describeError(blocker.code, blocker.message), { providerId, tabId: tab.tabId }) : [];
  });
  const held = holds.heldTurns().flatMap(([key, { error, waitingFor, providerId, tabId }]) => {
    if (waitingFor === 'browser' || waitingFor === 'pacing' || PASSING.includes(error.code)) return [];
    return item(error, { key, providerId, tabId, conversationUrl: journal.turns.findUnsettled(key)?.conversationUrl });
  });
  const unknown = journal.turns
    .unsettled()
    .flatMap(({ key, state, error, conversationUrl }) =>
      state === 'unknown' && error ? item(error, { key, conversationUrl }) : [],
    );
  const limits = pacing.limits().map(({ error }) => item(error));
  return [...browsers, ...limits, ...held.slice(0, MAX_OF_A_KIND), ...unknown.slice(-MAX_OF_A_KIND)];
}
