import { featureName, kindOf, type Usage } from '../../../../shared/wire/usage.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { ago, localTime } from '../views/time.js';
import { withClient } from '../with-client.js';

const heading = (text: string): Text => [styled('bold', text), '\n'];

function leftView({ account, heardAt, features, usedUpModels }: Usage['left'][number]): Text {
  const reset = (time?: string): string =>
    time ? `${Date.parse(time) > Date.now() ? 'resets' : 'was reset'} ${localTime(time)}` : '';
  const rows = [
    ...features.map(({ name, remaining, resetsAt }) => [featureName(name), `${remaining} left`, reset(resetsAt)]),
    ...usedUpModels.map(({ name, resetsAt }) => [name, 'used up', reset(resetsAt)]),
  ];
  return [
    heading(`ChatGPT said of ${account}, ${ago(heardAt)}:`),
    rows.length > 0 ? table(rows) : 'It named no limit.\n',
    '\n',
  ];
}

function usageView({ left, since, sent, budgets }: Usage): Text {
  const sentRows = sent.map((row) => [
    kindOf(row) || "the picker's choice",
    ...[row.turns, row.inputTokens, row.outputTokens].map(String),
  ]);
  const budgetRows = budgets.map((row) => [
    kindOf(row) || 'all turns',
    `${row.used} of ${row.turns} per ${row.per}`,
    row.freeAt ? `room again ${localTime(row.freeAt)}` : '',
  ]);
  return [
    left.length > 0
      ? left.map(leftView)
      : 'ChatGPT has not said what is left. It tells a page as it loads, and after each answer.\n\n',
    heading(`Sent since ${localTime(since)}:`),
    sent.length > 0 ? table(sentRows, { headings: ['WITH', 'TURNS', 'TOKENS IN', 'TOKENS OUT'] }) : 'Nothing.\n',
    budgets.length > 0 ? ['\n', heading('Budgets:'), table(budgetRows)] : '',
  ];
}

export async function usage(output: Output, filter: { since?: string }): Promise<void> {
  const found = await withClient((client) => client.usage(filter));
  output.result(found, () => usageView(found));
}
