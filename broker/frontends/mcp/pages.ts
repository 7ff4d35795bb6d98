import { TabtetherError } from '../../../shared/errors.js';

/** Codex cuts a result at about 10,000 tokens. A page leaves room for the fields around it. */
export const RESULT_TOKENS = 9000;
const PAGE_TOKENS = 7000;

/** An estimate that errs high, for the character as JSON writes it. */
function tokensOfCharacter(code: number): number {
  if (code === 0x20 || (code >= 0x61 && code <= 0x7a)) return 0.3;
  if (code === 0x0a || code === 0x09 || code === 0x22 || code === 0x5c) return 1.5;
  if (code < 0x20 || (code >= 0xd800 && code <= 0xdfff)) return 4;
  if (code < 0x80) return 0.9;
  return code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
}

export function tokensOf(value: unknown): number {
  let tokens = 0;
  for (const character of JSON.stringify(value)) tokens += tokensOfCharacter(character.codePointAt(0) ?? 0);
  return tokens;
}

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
    for (let at = from; at < text.length; ) {
      const code = text.codePointAt(at) ?? 0;
      this.room -= tokensOfCharacter(code);
      if (this.room < 0 && at > from) {
        const lineEnd = text.lastIndexOf('\n', at - 1) + 1;
        return lineEnd > (from + at) / 2 ? lineEnd : at;
      }
      at += code > 0xffff ? 2 : 1;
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
