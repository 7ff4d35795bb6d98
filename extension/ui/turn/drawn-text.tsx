import { Lexer, type Token } from 'marked';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { useRedraw } from '../parts/reading.js';
import { drawAll } from './markdown.js';

/** How much is lexed in one task, so that a megabyte never freezes the page. */
const STEP = 30_000;
/** The last blocks may yet grow, or turn out to be of another kind. */
const OPEN_BLOCKS = 3;

/** The blocks of a text that grows at its end. Those that can no longer change are drawn once. */
class Blocks {
  private closedText = '';
  private closed: ComponentChildren[] = [];

  /** `hasMore` says that another call would get further. */
  draw(text: string): { blocks: ComponentChildren[]; hasMore: boolean } {
    if (!text.startsWith(this.closedText)) [this.closedText, this.closed] = ['', []];
    const from = this.closedText.length;
    let piece = text.slice(from, from + STEP);
    let tokens = lex(piece);
    // One block fills the step. Only code is worth lexing whole, and cheap to; anything else is cut at a line's end.
    while (tokens.length <= OPEN_BLOCKS && from + piece.length < text.length && tokens.at(-1)?.type === 'code') {
      piece = text.slice(from, from + piece.length * 2);
      tokens = lex(piece);
    }
    const hasMore = from + piece.length < text.length;
    const open = tokens.slice(-OPEN_BLOCKS);
    const openAt = piece.lastIndexOf(open.map(({ raw }) => raw).join(''));
    if (tokens.length > OPEN_BLOCKS && openAt > 0) {
      this.close(text.slice(0, from + openAt), tokens.slice(0, -OPEN_BLOCKS));
      return { blocks: [...this.closed, ...drawAll(open)], hasMore };
    }
    if (!hasMore) return { blocks: [...this.closed, ...drawAll(tokens)], hasMore };
    const cut = piece.lastIndexOf('\n') + 1 || piece.length;
    this.close(text.slice(0, from + cut), lex(piece.slice(0, cut)));
    return { blocks: this.closed, hasMore };
  }

  private close(text: string, tokens: Token[]): void {
    [this.closedText, this.closed] = [text, [...this.closed, ...drawAll(tokens)]];
  }
}

function lex(text: string): Token[] {
  try {
    return Lexer.lex(text);
  } catch {
    // Thousands of nested quotes overflow the stack.
    return [{ type: 'html', raw: text, text, block: true, pre: false }];
  }
}

/** `onDrawn` is called after each change. */
export function DrawnText({ text, onDrawn }: { text: string; onDrawn(): void }): VNode {
  const [drawer, redraw] = [useMemo(() => new Blocks(), []), useRedraw()];
  const { blocks, hasMore } = drawer.draw(useMemo(() => text.replace(/\r\n?/g, '\n'), [text]));
  useLayoutEffect(() => {
    onDrawn();
    const timer = hasMore ? setTimeout(redraw) : undefined;
    return () => clearTimeout(timer);
  });
  return <>{blocks}</>;
}
