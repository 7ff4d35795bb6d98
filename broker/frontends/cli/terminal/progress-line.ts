import { type Screen, styled } from './screen.js';
import { oneLine, truncate } from './text.js';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** One line that redraws itself on a terminal. In a pipe it does nothing. */
export class ProgressLine {
  private timer?: NodeJS.Timeout;
  private text = '';
  private isDrawn = false;

  constructor(private readonly screen: Screen) {}

  show(text: string): void {
    this.text = text;
    if (this.timer || !this.screen.canRedraw) return;
    const startedAt = Date.now();
    this.timer = setInterval(() => this.draw(Date.now() - startedAt), FRAME_MS).unref();
  }

  /** Makes room for other text. The line comes back at its next frame. */
  erase(): void {
    if (this.isDrawn) this.screen.stream.write(ERASE_LINE);
    this.isDrawn = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.erase();
  }

  private draw(elapsedMs: number): void {
    const seconds = Math.floor(elapsedMs / 1000);
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    const frame = FRAMES.charAt(Math.floor(elapsedMs / FRAME_MS) % FRAMES.length);
    // A line that wraps could not be erased.
    const line = truncate(`${clock} ${oneLine(this.text)}`, this.screen.columns - 3);
    this.screen.stream.write(ERASE_LINE);
    this.screen.write([styled('cyan', frame), ' ', styled('dim', line)]);
    this.isDrawn = true;
  }
}
