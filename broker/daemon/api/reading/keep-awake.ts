import { ruleFor } from '../../../../shared/troubles.js';
import { isUnderWay, type Turn } from '../../../../shared/wire/turn.js';
import type { TurnRecord } from '../../journal/records.js';
import type { Services } from '../services.js';

/** An overnight batch outwaits a rate limit, but a weekly cap must not keep a laptop on for days. */
const LONGEST_WAIT_MS = 6 * 3_600_000;

function canProgress({ waitingFor, retryAt, error }: Turn): boolean {
  if (ruleFor(error?.code).needsPerson) return false;
  if (waitingFor === 'limit') return retryAt !== undefined && Date.parse(retryAt) - Date.now() < LONGEST_WAIT_MS;
  return waitingFor === undefined || waitingFor === 'pacing';
}

/** Whether some turn would get further if the machine did not sleep. */
export function shouldKeepAwake({
  journal,
  views,
  settings,
}: Pick<Services, 'journal' | 'views' | 'settings'>): boolean {
  const isOn = (turn: TurnRecord): boolean => isUnderWay(turn.state) && !turn.request.manual;
  return (
    settings.config.keepAwake &&
    journal.turns.unsettled().some((turn) => isOn(turn) && canProgress(views.outline(turn)))
  );
}
