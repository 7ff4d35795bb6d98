import { existsSync } from 'node:fs';
import type { BatchOptions, BatchPlan, BatchResult, BatchRow } from '../../../../client/batch/options.js';
import { EXIT, exitCodeOf } from '../../exit-codes.js';
import { TurnFollower } from '../../follow-turn.js';
import { hearCtrlC } from '../../own-turn.js';
import { readPromptFile } from '../../read-prompt.js';
import type { Output } from '../../terminal/output.js';
import { explain } from '../../terminal/output.js';
import { styled } from '../../terminal/screen.js';
import { shellQuote } from '../../terminal/text.js';
import { progressText, rowLine, standingText, summaryOf } from '../../views/batch.js';
import { secretNotes } from '../../views/dry-run.js';
import { note } from '../../views/turn.js';
import { withClient } from '../../with-client.js';

interface BatchFlags extends Omit<BatchOptions, 'file' | 'timeoutMs'> {
  timeout?: number;
  detach?: boolean;
}

/** The batch exits with the first of these that any row has. */
const EXIT_ORDER = [EXIT.wrongCall, EXIT.underWay, EXIT.unknown, EXIT.noAnswer, EXIT.notSent, EXIT.other, EXIT.lossy];

function exitCodeOfRow({ state, error }: BatchRow): number {
  if (state === 'changed' || state === 'rejected') return EXIT.wrongCall;
  if (state === 'not_queued') return EXIT.notSent;
  if (state === 'extract_failed' || ((state === 'done' || state === 'lossy') && error)) return EXIT.other;
  if (state === 'lossy') return EXIT.lossy;
  return exitCodeOf({ state });
}

function tellOfPlan(output: Output, plan: BatchPlan, isDryRun?: boolean): void {
  const { prefix, ignoredColumns, secrets } = plan;
  if (ignoredColumns.length > 0) output.say(note(`These columns are not used: ${ignoredColumns.join(', ')}.`));
  for (const line of secretNotes(secrets)) output.say(line);
  if (!isDryRun) output.say([standingText(plan), styled('dim', `; keys start with ${prefix}`)]);
}

function tellOfRest(output: Output, { rows, prefix, resultsError }: BatchResult, codes: Set<number>): void {
  const reused = rows.filter((row) => row.reused).length;
  if (reused > 0)
    output.say(note(`${reused} of the rows reused the turns that their keys already had, and sent nothing.`));
  if (resultsError) output.say(explain(resultsError));
  if (codes.has(EXIT.underWay)) {
    output.say('The turns go on. Run the same command again to collect them.');
    output.say(`To withdraw the unsent ones: tabtether cancel --prefix ${shellQuote(prefix)}`);
  }
  if (codes.has(EXIT.notSent)) output.say('Run the same command again to queue the unsent rows.');
  const has = (...states: string[]): boolean => rows.some(({ state }) => states.includes(state));
  const redo = [has('failed', 'stopped', 'extract_failed') && 'failed', has('lossy') && 'lossy'].filter(Boolean).join();
  if (redo) output.say(`To ask those rows again, add --redo ${redo}.`);
}

export async function batch(output: Output, file: string, flags: BatchFlags): Promise<void> {
  const { timeout, detach, ...shared } = flags;
  const given = flags.template;
  const template =
    given !== undefined && !given.includes('{') && existsSync(given) ? await readPromptFile(given) : given;
  const ctrlC = new AbortController();
  const waits = new TurnFollower(output, {});
  let activity: Parameters<typeof progressText>[1];
  const result = await withClient((client) =>
    client.batch({
      ...shared,
      file,
      template,
      timeoutMs: detach ? 0 : timeout,
      signal: output.ending,
      withdrawSignal: ctrlC.signal,
      onChecked(plan) {
        tellOfPlan(output, plan, flags.dryRun);
        hearCtrlC(output, ctrlC);
      },
      onNote: (text) => output.say(note(text)),
      onProgress(progress) {
        const { row, next } = progress;
        if (next) waits.announce(next);
        activity = next ?? activity;
        if (row && (exitCodeOfRow(row) !== EXIT.ok || !output.stderr.canRedraw)) output.say(rowLine(row, progress));
        output.progress.show(progressText(progress, activity));
      },
    }),
  );
  output.result(result, () => summaryOf(result, flags.dryRun));
  if (flags.dryRun) return;
  const codes = new Set([...result.rows.map(exitCodeOfRow), result.resultsError ? EXIT.other : EXIT.ok]);
  tellOfRest(output, result, codes);
  if (detach) codes.delete(EXIT.underWay);
  process.exitCode = EXIT_ORDER.find((code) => codes.has(code)) ?? EXIT.ok;
}
