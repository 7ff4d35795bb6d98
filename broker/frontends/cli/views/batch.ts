import type { Turn } from '../../../../shared/wire/turn.js';
import type { BatchProgress, BatchResult, BatchRow } from '../../../client/batch/options.js';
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
  return `${progress.ended} of ${progress.total} ended${timeLeft(progress)}${next ? `; next: ${activityOf(next)}` : ''}`;
}

export function rowLine({ id, key, state, error, shortfalls }: BatchRow, progress: BatchProgress): Text {
  return [
    styled('dim', `[${progress.ended}/${progress.total}${timeLeft(progress)}] `),
    `${id}: `,
    styled(state === 'done' && !error ? 'green' : 'yellow', state),
    shortfalls ? `. ${shortfalls.join(' ')}` : '',
    error ? [': ', explain(error, key)] : '',
  ];
}

export function summaryOf({ total, estimatedTokens, counts, results }: BatchResult, isDryRun = false): string {
  if (isDryRun) return `Dry run: nothing is sent. Rows: ${total}, with about ${estimatedTokens} tokens.\n`;
  const states = Object.entries(counts).map(([state, count]) => `${count} ${state}`);
  return `${states.join(', ')}: ${results}\n`;
}
