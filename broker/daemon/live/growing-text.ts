import { randomUUID } from 'node:crypto';
import type { TextPatch } from '../../../shared/wire/page-reports.js';

/** Text that grows by patches and is read by position. */
export class GrowingText {
  text = '';
  /** Changes whenever earlier text does, so that a position taken before is not trusted. */
  private epoch = randomUUID().slice(0, 8);

  get position(): string {
    return `${this.epoch}:${this.text.length}`;
  }

  /** False if the patch starts past the end. A page that is only catching up takes nothing away. */
  apply({ offset, text }: TextPatch): boolean {
    const known = this.text.length - offset;
    if (known < 0) return false;
    if (known === 0) this.text += text;
    else if (!this.text.startsWith(text, offset)) this.replace(this.text.slice(0, offset) + text);
    return true;
  }

  since(position: string | undefined): TextPatch {
    const [epoch, length] = position?.split(':') ?? [];
    const offset = epoch === this.epoch ? Math.min(Math.max(Number(length) || 0, 0), this.text.length) : 0;
    return { offset, text: offset === this.text.length ? '' : this.text.slice(offset) };
  }

  private replace(text: string): void {
    if (!text.startsWith(this.text)) this.epoch = randomUUID().slice(0, 8);
    this.text = text;
  }
}
