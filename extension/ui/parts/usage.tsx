import type { VNode } from 'preact';
import type { Status } from '../../../shared/wire/status.js';
import { featureName, kindOf, type Usage } from '../../../shared/wire/usage.js';
import { useReading } from './reading.js';
import { clip, count, formatDuration, formatTime } from './wording.js';
import { call } from './worker.js';

type Line = [name: string, words: string];

function linesOfLeft({ features, usedUpModels, heardAt }: Usage['left'][number]): Line[] {
  const reset = (time?: string): string =>
    time ? `, ${Date.parse(time) > Date.now() ? 'resets' : 'was reset'} ${formatTime(time)}` : '';
  const lines = [
    ...features.map(
      ({ name, remaining, resetsAt }): Line => [featureName(name), `${remaining} left${reset(resetsAt)}`],
    ),
    ...usedUpModels.map(({ name, resetsAt }): Line => [name, `used up${reset(resetsAt)}`]),
  ];
  const age = formatDuration(Math.max(Date.now() - Date.parse(heardAt), 1000));
  return lines.length > 0 ? [...lines, ['ChatGPT said so', `${age} ago`]] : [];
}

/** What ChatGPT says is left, the budgets, what was sent, and the page loads that are left. */
export function UsageSummary({ status: { loads } }: { status: Status }): VNode {
  const { left = [], sent = [], budgets = [] } = useReading('usage', () => call('usage', {})).value ?? {};
  const of = (account: string, accounts: unknown[]): string => (accounts.length > 1 ? ` (${account})` : '');
  const lines: Line[] = [
    ...left.flatMap((one) => linesOfLeft(one).map(([name, words]): Line => [name + of(one.account, left), words])),
    ...budgets.map((one): Line => [`Budget for ${kindOf(one) || 'all'}`, `${one.used} of ${one.turns} per ${one.per}`]),
    ...sent
      .slice(0, 5)
      .map((one): Line => [`Sent in 7 days: ${kindOf(one) || 'model not known'}`, count(one.turns, 'turn')]),
    ...loads.map(
      ({ account, left, most, gapMs }): Line => [
        `Page loads${of(account, loads)}`,
        gapMs ? `${left} of ${most} left` : 'not limited',
      ],
    ),
  ];
  return (
    <section class="usage">
      <h2>Usage</h2>
      <dl>
        {lines.map(([name, words]) => (
          <div key={name}>
            <dt>{clip(name, 80)}</dt>
            <dd>{words}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
