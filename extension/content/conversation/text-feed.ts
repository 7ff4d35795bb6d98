import type { TextPatch } from '../../../shared/wire/page-reports.js';

/** Comparing all of a long answer for every delta would cost its square. The final answer is always sent whole. */
const SEAM_LENGTH = 256;

/** Cuts growing text into patches. */
export class TextFeed {
  private length = 0;
  private seam = '';

  next(text: string): TextPatch | undefined {
    const offset = text.startsWith(this.seam, this.length - this.seam.length) ? this.length : 0;
    if (offset === text.length) return undefined;
    this.length = text.length;
    this.seam = text.slice(-SEAM_LENGTH);
    return { offset, text: text.slice(offset) };
  }

  restart(): void {
    this.length = 0;
    this.seam = '';
  }
}
