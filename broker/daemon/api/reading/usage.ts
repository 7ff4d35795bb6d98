import { TabtetherError } from '../../../../shared/errors.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { Usage } from '../../../../shared/wire/usage.js';
import { spentBy } from '../../blocks/budgets.js';
import type { Services } from '../services.js';

const USUAL_SPAN_MS = 7 * 86_400_000;

export function usage(
  { journal, pacing, settings }: Pick<Services, 'journal' | 'pacing' | 'settings'>,
  params: Params<'usage'>,
): Usage {
  const since = params.since === undefined ? Date.now() - USUAL_SPAN_MS : Date.parse(params.since);
  if (Number.isNaN(since))
    throw new TabtetherError('invalid_request', 'In the request, since must be an ISO 8601 time.');
  settings.check();
  const groups = new Map<string, Usage['sent'][number]>();
  for (const turn of journal.turns.sentSince(since).filter(({ permit }) => permit)) {
    const kind = spentBy(turn);
    const name = JSON.stringify(kind).toLowerCase();
    const group = groups.get(name) ?? { ...kind, turns: 0, inputTokens: 0, outputTokens: 0 };
    group.turns++;
    group.inputTokens += turn.inputTokens ?? 0;
    group.outputTokens += turn.outputTokens ?? 0;
    groups.set(name, group);
  }
  const sent = [...groups.values()].sort((one, other) => other.turns - one.turns);
  return {
    left: pacing.quotas.describe(),
    since: new Date(since).toISOString(),
    sent,
    budgets: pacing.budgets.describe(),
  };
}
