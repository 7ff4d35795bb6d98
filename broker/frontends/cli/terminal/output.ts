import { once } from 'node:events';
import type { ErrorInfo } from '../../../../shared/errors.js';
import { EXIT } from '../exit-codes.js';
import { ProgressLine } from './progress-line.js';
import { Screen, styled, type Text } from './screen.js';
import { keyArgument } from './text.js';

/** Results go to standard output, and everything else to standard error. */
export class Output {
  readonly stdout = new Screen(process.stdout);
  readonly stderr = new Screen(process.stderr);
  readonly progress = new ProgressLine(this.stderr);
  /** The turn that the command is about, once that is known. */
  key?: string;
  /** The key that a `key_unknown` error is about. */
  soughtKey?: string;
  private readonly ender = new AbortController();
  /** Aborts when standard output closes, and at the signals of `interruption`. */
  readonly ending = this.ender.signal;
  private hearsSignals = false;

  constructor(readonly json: boolean) {
    process.stdout.on('error', (error: NodeJS.ErrnoException) => {
      const isNews = !this.ending.aborted;
      this.ender.abort();
      // A reader such as `head` that has had enough is no fault.
      if (error.code === 'EPIPE' || !isNews) return;
      this.say(`Standard output cannot be written: ${error.message}.`);
      process.once('exit', () => {
        process.exitCode = EXIT.other;
      });
    });
    // With standard error gone there is nowhere to report to, and the result must still come.
    process.stderr.on('error', () => undefined);
  }

  /** Aborts at Ctrl-C, at SIGTERM, or when standard output closes. A second Ctrl-C ends the process. */
  interruption(): AbortSignal {
    if (!this.hearsSignals) for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => this.ender.abort());
    this.hearsSignals = true;
    return this.ending;
  }

  /** Prints the value as JSON if that was asked for, or else its view. */
  result(value: object, view: () => Text): void {
    this.progress.stop();
    this.stdout.write(this.json ? `${JSON.stringify(value)}\n` : view());
  }

  /** One piece of a long result. It waits for a slow reader, so that the pieces do not gather in memory. */
  async print(text: string): Promise<void> {
    this.progress.stop();
    this.stdout.write(text);
    // A failed write ends the wait too, and is reported by the listener above.
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain', { signal: this.ending }).catch(() => {});
  }

  /** A text of ChatGPT's or the user's. Only a terminal gets a line end added. */
  exact(text: string): string {
    return this.stdout.isTerminal && text && !text.endsWith('\n') ? `${text}\n` : text;
  }

  say(line: Text): void {
    this.progress.erase();
    this.stderr.write([line, '\n']);
  }

  fail(error: ErrorInfo, similarKeys?: string[]): void {
    this.progress.stop();
    if (this.json) this.result({ key: this.key, error, similarKeys }, () => '');
    else this.say([styled('red', 'error'), ': ', explain(error, this.key)]);
  }
}

/** The cause and the next step, with the real key in its commands. */
export function explain({ code, message, fix }: Pick<ErrorInfo, 'code' | 'message' | 'fix'>, key?: string): Text {
  const step = key === undefined ? fix : fix.replace(/\bKEY\b/g, () => keyArgument(key));
  const cause = message.startsWith(`${code}: `)
    ? message.slice(code.length + 2).replace(/^(the|this|a) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    : message;
  return [cause, styled('dim', ` (${code})`), step && `\n  ${step}`];
}
