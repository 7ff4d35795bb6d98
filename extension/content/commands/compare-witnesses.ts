// For `doctor --send`. A detail never holds any of the answer, so that the report can be shared.

import type { Answer } from '../../../shared/wire/answer.js';
import type { Check } from '../../../shared/wire/page-reports.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Exchange } from '../conversation/exchange.js';
import type { Context } from './context.js';

/** The page goes on drawing after the stream has ended. */
const DRAW_DEADLINE_MS = 5000;
const FIX = 'Run `tabtether doctor --capture` and report it.';

const check = (name: string, status: Check['status'], detail: string): Check => ({
  name,
  status,
  detail,
  ...(status === 'broken' && { fix: FIX }),
});

/** The two write Markdown in their own ways, and only the stream has every link's address. */
const lettersOf = ({ markdown }: Answer): string =>
  markdown.replace(/\]\([^)\n]*\)|^ *(\d+[.)]|```.*)/gm, '').replace(/[^\p{L}\p{N}]+/gu, '');

function checkStream({ wantsStream }: Context, { heard }: Exchange): Check {
  if (!wantsStream) return check('stream witness', 'skipped', 'streamWitness is off.');
  if (heard?.status === 'done') return check('stream witness', 'ok', 'It read the answer to its end.');
  return check('stream witness', 'broken', heard ? `It has the turn as ${heard.status}.` : 'It did not see the turn.');
}

function checkPage({ heard, shown }: Exchange): Check {
  const status = shown?.status();
  if (status === 'done' && shown?.answer()) return check('page witness', 'ok', 'It read the answer to its end.');
  const detail = status ? `It has the turn as ${status}.` : 'It does not see the turn.';
  const mayBeUndrawn = heard && document.hidden && (!status || status === 'running' || status === 'paused');
  if (mayBeUndrawn) return check('page witness', 'skipped', `${detail} A hidden tab may not draw it.`);
  return check('page witness', 'broken', detail);
}

function compareIds(heard: Answer, shown: Answer): Check {
  if (!heard.messageId || !shown.messageId) return check('witness ids', 'skipped', 'Only one names the answer.');
  return heard.messageId === shown.messageId
    ? check('witness ids', 'ok', 'Both name the same prompt and the same answer.')
    : check('witness ids', 'broken', 'They take different messages for the answer.');
}

function compareTexts(heard: Answer, shown: Answer): Check {
  const [fromStream, fromPage] = [lettersOf(heard), lettersOf(shown)];
  if (fromStream === fromPage) return check('witness texts', 'ok', 'Both read the same words.');
  const detail = `They differ: the stream has ${fromStream.length} letters and digits, and the page ${fromPage.length}.`;
  if (heard.lossy || shown.lossy) return check('witness texts', 'skipped', `${detail} One is known to be lossy.`);
  return check('witness texts', 'broken', detail);
}

export async function compareWitnesses(
  context: Context,
  { watch }: Command<'compare_witnesses'>,
): Promise<ResultOf<'compare_witnesses'>> {
  const find = (): Exchange => context.watchers.locate(watch)?.exchange ?? {};
  await context.witnesses.until(() => find().shown?.status() === 'done', DRAW_DEADLINE_MS);
  const exchange = find();
  const [heard, shown] = [exchange.heard?.answer, exchange.shown?.status() === 'done' && exchange.shown.answer()];
  const comparisons =
    heard && shown
      ? [compareIds(heard, shown), compareTexts(heard, shown)]
      : ['witness ids', 'witness texts'].map((name) => check(name, 'skipped', 'It takes both witnesses.'));
  return { kind: 'comparison', checks: [checkStream(context, exchange), checkPage(exchange), ...comparisons] };
}
