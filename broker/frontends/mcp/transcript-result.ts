import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Transcript } from '../../index.js';
import { Pages } from './pages.js';
import { longResult } from './results.js';
import type { Paging } from './turn-result.js';

type Piece = Transcript['messages'][number] & { continues?: true };

/** One page of a conversation, or of its `last` messages. */
export function transcriptResult(
  transcript: Transcript,
  { last, page = 1, asText }: Paging & { last?: number },
): CallToolResult {
  const wanted = last ? transcript.messages.slice(-last) : transcript.messages;
  const all = new Pages<Piece[]>(() => []);
  for (const { markdown, ...label } of wanted) {
    const put = (pieces: Piece[], piece: string, isLast: boolean) =>
      pieces.push({ ...label, markdown: piece, continues: isLast ? undefined : true });
    all.addText(markdown, put, { ...label, markdown: '' });
  }
  const { content: messages, pages } = all.take(page);
  const readAgain = (number: number) => `read with the same arguments, page ${number}`;
  const rest = page < pages ? `For the rest, call ${readAgain(page + 1)}.` : 'There is no more.';
  const outline = {
    ...transcript,
    messages: [],
    complete: transcript.complete && wanted.length === transcript.messages.length && pages === 1,
    ...(pages > 1 && { page, pages, next: `This is page ${page} of ${pages}. ${rest}` }),
  };
  return longResult({ ...outline, messages }, outline, readAgain(page), asText);
}
