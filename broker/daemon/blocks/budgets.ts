import type { Config } from '../../../shared/config.js';
import { millisecondsIn } from '../../../shared/duration.js';
import { describeError } from '../../../shared/errors.js';
import { type Choice, isOfModel, levelOf } from '../../../shared/model-names.js';
import type { Usage } from '../../../shared/wire/usage.js';
import { kindOf } from '../../../shared/wire/usage.js';
import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { Wait } from '../turns/wait.js';
import type { Wanted } from './block.js';

type Budget = Config['budgets'][number];

const spanOf = ({ per }: Budget): number => millisecondsIn(per) ?? 0;
const plain = (name = ''): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function covers({ model, effort, tool }: Budget, wanted: Wanted): boolean {
  const isOfEffort = plain(effort) === 'pro' ? levelOf(wanted) === 'pro' : plain(effort) === plain(wanted.effort);
  return (!model || isOfModel(model, wanted)) && (!effort || isOfEffort) && (!tool || tool === wanted.tool);
}

/** What a press has spent: what it asked for, and where it left the choice to the picker, what answered. */
export function spentBy({ request, served }: { request: Wanted; served?: Choice }, usual?: Choice): Wanted {
  const { model, effort } = served ?? usual ?? {};
  return {
    model: request.model ?? model,
    effort: request.effort ?? (levelOf({ model }) === 'pro' ? 'Pro' : effort),
    tool: request.tool,
  };
}

/** The caps of config.json. The journal's presses are the count, so it survives a restart. */
export class Budgets {
  /** By `seq`, the turns that were pressed within the longest budget's span. */
  private presses = new Map<number, TurnRecord>();
  private loadedSpanMs = 0;
  /** What answered the last turn that named no effort. The next such turn is taken to get the same. */
  private usual?: Choice;

  constructor(private readonly base: Base) {
    base.journal.turns.onChange((turn) => this.loadedSpanMs > 0 && this.note(turn));
  }

  /** The permit asks this too, in the task that journals the press, so turns that start together cannot pass it. */
  waitFor(request: Wanted): Wait | undefined {
    for (const budget of this.current()) {
      if (!covers(budget, spentBy({ request }, this.usual))) continue;
      const { used, freeAt } = this.standingOf(budget);
      if (used < budget.turns) continue;
      const what = kindOf(budget) || 'all turns';
      const error = describeError(
        'budget_spent',
        `The budget of ${budget.turns} per ${budget.per} for ${what} is spent.`,
      );
      return { waitingFor: 'limit', retryAt: freeAt, error };
    }
    return undefined;
  }

  describe(): Usage['budgets'] {
    return this.current().map((budget) => {
      const { used, freeAt } = this.standingOf(budget);
      return { ...budget, used, freeAt: freeAt === undefined ? undefined : new Date(freeAt).toISOString() };
    });
  }

  private standingOf(budget: Budget): { used: number; freeAt?: number } {
    const spanMs = spanOf(budget);
    const times = [...this.presses.values()]
      .filter((turn) => (turn.sentAt ?? 0) > Date.now() - spanMs && covers(budget, spentBy(turn, this.usual)))
      .map(({ sentAt = 0 }) => sentAt)
      .sort((one, other) => one - other);
    const inTheWay = times[times.length - budget.turns];
    return { used: times.length, freeAt: inTheWay === undefined ? undefined : inTheWay + spanMs };
  }

  private current(): Budget[] {
    const { budgets } = this.base.settings.config;
    const spanMs = Math.max(0, ...budgets.map(spanOf));
    if (spanMs !== this.loadedSpanMs) {
      [this.presses, this.loadedSpanMs] = [new Map(), spanMs];
      for (const turn of spanMs > 0 ? this.base.journal.turns.sentSince(Date.now() - spanMs) : []) this.note(turn);
    }
    return budgets;
  }

  /** A permit that comes back unused takes its press with it. */
  private note(turn: TurnRecord): void {
    if (turn.permit) this.presses.set(turn.seq, turn);
    else this.presses.delete(turn.seq);
    if (turn.served && !turn.request.effort && !turn.request.model) this.usual = turn.served;
    for (const [seq, { sentAt = 0 }] of this.presses) {
      if (sentAt > Date.now() - this.loadedSpanMs) break;
      this.presses.delete(seq);
    }
  }
}
