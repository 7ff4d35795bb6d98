import { neutralise } from './text.js';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof STYLES;

export interface Styled {
  text: string;
  style?: Style;
}
/** Styles travel beside the text, never inside it, so all text can be neutralised in one place. */
export type Text = string | Styled | Text[];

export const styled = (style: Style | undefined, text: string): Styled => ({ text, style });

/** Standard output or standard error. A pipe gets the exact text, and a terminal nothing that it would obey. */
export class Screen {
  readonly isTerminal: boolean;
  readonly canRedraw: boolean;
  private readonly hasColour: boolean;

  constructor(readonly stream: NodeJS.WriteStream) {
    this.isTerminal = stream.isTTY === true;
    this.canRedraw = this.isTerminal && process.env.TERM !== 'dumb';
    this.hasColour = this.canRedraw && !process.env.NO_COLOR;
  }

  get columns(): number {
    return this.isTerminal ? this.stream.columns || 80 : Number.POSITIVE_INFINITY;
  }

  write(text: Text): void {
    this.stream.write(this.render(text));
  }

  /** Whether everything written so far has been taken by the reader's pipe. */
  flushed(): Promise<boolean> {
    return new Promise((resolve) => this.stream.write('', (error) => resolve(!error)));
  }

  private render(text: Text): string {
    if (typeof text === 'string') return this.isTerminal ? neutralise(text) : text;
    if (Array.isArray(text)) return text.map((part) => this.render(part)).join('');
    const plain = this.render(text.text);
    return this.hasColour && text.style ? `\x1b[${STYLES[text.style]}m${plain}\x1b[0m` : plain;
  }
}
