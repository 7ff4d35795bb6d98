import type { Turn } from '../../../../shared/wire/turn.js';
import type { BatchPlan, BatchProgress, BatchResult, BatchRow } from '../../../client/batch/options.js';
import { explain } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { activityOf } from './turn.js';

function timeLeft({ remainingMs }: BatchProgress): string {
  if (!remainingMs) return '';
  const [seconds, minutes] = [Math.ceil(remainingMs / 1000), Math.round(remainingMs / 60_000)];
  const long = minutes < 90 ? `${minutes}m` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
  return `, about ${seconds < 90 ? `${seconds}s` : long} left`;
}

export function progressText(progress: BatchProgress, next: Turn | undefined): string {
  const { total, ended, done, running, waiting } = progress;
  const why = waiting > 0 && next?.state === 'queued' ? ` (${activityOf(next)})` : '';
  const others = ended > done ? `, ${ended - done} ended otherwise` : '';
  return `${done} of ${total} done${others}, ${running} running, ${waiting} waiting${why}${timeLeft(progress)}`;
}

export function standingText({ total, standing }: BatchPlan): string {
  const { redo, unfinished } = standing;
  const more = `${redo ? `, ${redo} to redo` : ''}${unfinished ? `, ${unfinished} unfinished` : ''}`;
  return `rows: ${total} (${standing.new} new, ${standing.changed} changed, ${standing.done} done${more})`;
}

export function rowLine({ id, key, state, error, shortfalls }: BatchRow, progress: BatchProgress): Text {
  return [
    styled('dim', `[${progress.ended}/${progress.total}${timeLeft(progress)}] `),
    `${id}: `,
    styled(state === 'done' && !error ? 'green' : 'yellow', state),
    shortfalls ? `. ${shortfalls.join(' ')}` : '',
    error ? [': ', explain(state === 'failed' ? { ...error, fix: '' } : error, key)] : '',
  ];
}

export function summaryOf(result: BatchResult, isDryRun = false): string {
  const { estimatedTokens, counts, results } = result;
  if (isDryRun) return `Dry run: nothing is sent; ${standingText(result)}, about ${estimatedTokens} tokens in all.\n`;
  const states = Object.entries(counts).map(([state, count]) => `${count} ${state}`);
  return `${states.join(', ')}: ${results}\n`;
}
