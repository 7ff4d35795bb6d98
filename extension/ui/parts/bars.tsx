import type { VNode } from 'preact';
import { lengthOf, PHASES, type Span } from './phases.js';
import { formatDuration, STATE_NAMES } from './wording.js';

/** One line for a row of the list: each phase takes its share of the turn. */
export function StackedBar({ spans }: { spans: Span[] }): VNode {
  const label = spans.map(({ state, from, to }) => `${state} ${formatDuration(to - from)}`).join(', ');
  return (
    <span class="stack" role="img" aria-label={label} title={label}>
      {spans.map(({ state, from, to }) => (
        <span class="bar" data-state={state} style={`flex-grow:${to - from + 1}`} />
      ))}
    </span>
  );
}

/** One line for each phase, on a common axis. */
export function PhaseChart({ spans }: { spans: Span[] }): VNode {
  const total = Math.max(1, spans.at(-1)?.to ?? 0);
  const percent = (ms: number) => `${((100 * ms) / total).toFixed(2)}%`;
  const bar = ({ state, from, to }: Span) => (
    <span class="bar" data-state={state} style={`--from:${percent(from)};--length:${percent(to - from)}`} />
  );
  return (
    <div class="chart">
      {PHASES.map((phase) => {
        const own = spans.filter(({ state }) => state === phase);
        return (
          <div class="phase" key={phase}>
            <span>{STATE_NAMES[phase]}</span>
            <span class="lane">{own.map(bar)}</span>
            <span class="figure">{own.length > 0 ? formatDuration(lengthOf(own)) : '–'}</span>
          </div>
        );
      })}
    </div>
  );
}
