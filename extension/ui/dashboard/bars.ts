import { h, type View } from '../parts/view.js';
import { formatDuration, STATE_NAMES } from '../parts/wording.js';
import { lengthOf, PHASES, type Span } from './phases.js';

/** One line for a row of the list: each phase takes its share of the turn. */
export function stackedBar(spans: Span[]): View {
  const label = spans.map(({ state, from, to }) => `${state} ${formatDuration(to - from)}`).join(', ');
  return h(
    'span.stack',
    { role: 'img', 'aria-label': label, title: label },
    spans.map(({ state, from, to }) => h('span.bar', { 'data-state': state, style: `flex-grow:${to - from + 1}` })),
  );
}

/** One line for each phase, on a common axis. */
export function phaseChart(spans: Span[]): View {
  const total = Math.max(1, spans.at(-1)?.to ?? 0);
  const percent = (ms: number) => `${((100 * ms) / total).toFixed(2)}%`;
  const bar = ({ state, from, to }: Span) =>
    h('span.bar', { 'data-state': state, style: `--from:${percent(from)};--length:${percent(to - from)}` });
  return h(
    'div.chart',
    {},
    PHASES.map((phase) => {
      const own = spans.filter(({ state }) => state === phase);
      return h(
        'div.phase',
        { key: phase },
        h('span', {}, STATE_NAMES[phase]),
        h('span.lane', {}, own.map(bar)),
        h('span.figure', {}, own.length > 0 ? formatDuration(lengthOf(own)) : '–'),
      );
    }),
  );
}
