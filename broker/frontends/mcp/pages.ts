import { TabtetherError } from '../../../shared/errors.js';

/** Codex cuts a result at about 10,000 tokens. A page leaves room for the fields around it. */
export const RESULT_TOKENS = 9000;
const PAGE_TOKENS = 7000;

/** An estimate that errs high. */
function tokensOfText(text: string): number {
  let tokens = 0;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    if (code < 0x80) tokens += character === ' ' || (character >= 'a' && character <= 'z') ? 0.3 : 0.9;
    else tokens += code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  }
  return tokens;
}

export const tokensOf = (value: unknown): number => tokensOfText(JSON.stringify(value));

/** Fills pages in order. The same content always gives the same pages. */
export class Pages<Page> {
  private readonly all: Page[] = [];
  private last: Page;
  private room = PAGE_TOKENS;

  constructor(private readonly blank: () => Page) {
    this.last = this.turnOver();
  }

  /** Something that is never cut. */
  addItem(item: unknown, put: (page: Page) => void): void {
    this.reserve(tokensOf(item));
    put(this.last);
  }

  /** Cuts the text after a line where it can. `label` is whatever goes with each piece. */
  addText(text: string, put: (page: Page, piece: string, isLast: boolean) => void, label: unknown = ''): void {
    for (let from = 0; ; this.last = this.turnOver()) {
      this.reserve(tokensOf(label));
      const to = this.fill(text, from);
      put(this.last, text.slice(from, to), to === text.length);
      if (to === text.length) return;
      from = to;
    }
  }

  /** Pages count from 1. */
  take(page: number): { content: Page; pages: number } {
    const [content, pages] = [this.all[page - 1], this.all.length];
    if (content) return { content, pages };
    throw new TabtetherError('invalid_request', `There is no page ${page}.`, { fix: `The last page is ${pages}.` });
  }

  private reserve(tokens: number): void {
    if (tokens > this.room && this.room < PAGE_TOKENS) this.last = this.turnOver();
    this.room -= tokens;
  }

  /** Takes what fits, and at least one character. Gives where it ends. */
  private fill(text: string, from: number): number {
    let at = from;
    for (const character of text.slice(from)) {
      const isEscaped = character < ' ' || character === '"' || character === '\\';
      this.room -= tokensOfText(isEscaped ? JSON.stringify(character).slice(1, -1) : character);
      if (this.room < 0 && at > from) {
        const lineEnd = text.lastIndexOf('\n', at - 1) + 1;
        return lineEnd > (from + at) / 2 ? lineEnd : at;
      }
      at += character.length;
    }
    return text.length;
  }

  private turnOver(): Page {
    const page = this.blank();
    this.all.push(page);
    this.room = PAGE_TOKENS;
    return page;
  }
}
