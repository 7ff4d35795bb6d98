import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { shortfallsOf } from '../../../shared/shortfall.js';
import type { Client, Turn } from '../../index.js';
import { inlineImages } from '../made-files.js';
import { toRequestError } from './errors.js';
import { ToolCalls } from './tool-calls.js';
import type { Updates } from './updates.js';
import { explainWait } from './waits.js';

/** ACP cannot take text back. So a rewritten answer is held until its end, and then given once more, whole. */
class AnswerChunks {
  private given = '';
  private rewritten?: string;
  private readonly messageId = crypto.randomUUID();

  constructor(private readonly updates: Updates) {}

  append(text: string): void {
    if (this.rewritten === undefined) this.give(text);
    else this.replace(this.rewritten + text);
  }

  replace(whole: string): void {
    this.rewritten = whole.startsWith(this.given) ? undefined : whole;
    if (this.rewritten === undefined) this.give(whole.slice(this.given.length));
  }

  finish(): void {
    if (!this.rewritten || this.rewritten.trimEnd() === this.given.trimEnd()) return;
    this.updates.say('assistant', '\n\n---\n\n', this.messageId);
    this.updates.note('The answer changed while it was written. Its final text follows.');
    this.updates.say('assistant', this.rewritten, crypto.randomUUID());
  }

  private give(text: string): void {
    this.given += text;
    this.updates.say('assistant', text, this.messageId);
  }
}

/** Small images go as themselves, and all else as a link to its file. */
async function giveFiles(client: Client, { key, answer }: Turn, updates: Updates, signal: AbortSignal): Promise<void> {
  const artifacts = answer?.artifacts ?? [];
  const images = await inlineImages(client, key, artifacts);
  if (signal.aborted) return;
  const messageId = crypto.randomUUID();
  for (const artifact of artifacts) {
    const { path, name, kind, mimeType, size, sha256 } = artifact;
    const problem = artifact.problem ?? (sha256 ? "It is on the broker's machine." : 'It has not arrived yet.');
    const image = images.get(artifact);
    if (path) {
      const uri = pathToFileURL(path).href;
      updates.attach(
        image ? { ...image, uri } : { type: 'resource_link', uri, name: basename(path), mimeType, size },
        messageId,
      );
    } else if (image) updates.attach(image, messageId);
    else {
      updates.note(
        `${name ?? `One ${kind}`} was not saved. ${problem} To try again: \`tabtether files ${key} --save DIR\``,
      );
    }
  }
}

/** Streams a turn to the editor from its first word, and gives the turn as it ended. */
export async function relayTurn(client: Client, key: string, updates: Updates, signal: AbortSignal): Promise<Turn> {
  const chunks = new AnswerChunks(updates);
  const toolCalls = new ToolCalls(updates);
  let turn: Turn | undefined;
  try {
    for await (const event of client.stream(key, { signal })) {
      if (event.type === 'text') chunks.append(event.text);
      else if (event.type === 'reset') chunks.replace(event.text);
      else if (event.type === 'thought') updates.say('thought', event.text);
      else if (event.type === 'progress') {
        toolCalls.follow(event.turn);
        await explainWait(client, event.turn, updates);
      } else {
        turn = event.turn;
        break;
      }
    }
  } finally {
    toolCalls.close(turn?.state === 'done' ? 'completed' : 'failed');
  }
  if (!turn) throw new Error('The stream closed without its last event.');
  chunks.finish();
  const { answer, conversationUrl } = turn;
  if (turn.state === 'done' && turn.error) throw toRequestError(turn.error, turn);
  const shortfalls = answer ? shortfallsOf(answer) : [];
  if (shortfalls.length > 0) updates.note(`${shortfalls.join(' ')}${conversationUrl ? ` See ${conversationUrl}` : ''}`);
  await giveFiles(client, turn, updates, signal);
  return turn;
}
