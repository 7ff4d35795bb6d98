import { setTimeout as pause } from 'node:timers/promises';
import { toErrorInfo } from '../../../shared/errors.js';
import { linesOnFiles } from '../../../shared/message-files.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import type { Client, Transcript, TurnReport } from '../../index.js';
import type { SessionTurns } from './session-turns.js';
import type { Updates } from './updates.js';

type Message = Transcript['messages'][number];

/** Clients allow a load about two minutes. */
const READ_LIMIT_MS = 45_000;
const MARKER_LINE = /^tt[a-z\d]{14}[ \t]*\n+/;

function journaled({ turn, request }: TurnReport): Message[] {
  if (turn.state === 'not_sent') return [];
  if (!request)
    return [{ id: turn.userMessageId, role: 'user', markdown: '(This prompt and its answer were erased.)' }];
  const answer = isUnderWay(turn.state) ? undefined : (turn.answer?.markdown ?? turn.partial);
  const prompt: Message = { id: turn.userMessageId, role: 'user', markdown: request.prompt };
  return answer ? [prompt, { id: turn.answer?.messageId, role: 'assistant', markdown: answer }] : [prompt];
}

/** The page's messages up to a running turn's prompt. Its answer is streamed afterwards, from the start. */
function onPage({ messages }: Transcript, running: TurnReport | undefined): Message[] {
  const marker = running?.request?.marker;
  const runningAt = messages.findIndex(
    ({ id, role, markdown }) =>
      role === 'user' && ((id && id === running?.turn.userMessageId) || (marker && markdown.startsWith(marker))),
  );
  const earlier = (runningAt === -1 ? messages : messages.slice(0, runningAt)).map((message) =>
    message.role === 'user' ? { ...message, markdown: message.markdown.replace(MARKER_LINE, '') } : message,
  );
  return running ? [...earlier, ...journaled(running)] : earlier;
}

async function readHistory(client: Client, turns: SessionTurns, updates: Updates): Promise<Message[]> {
  const { conversationUrl, latest } = turns;
  if (!conversationUrl) return turns.all.flatMap(journaled);
  try {
    const transcript = await Promise.race([
      client.read(conversationUrl),
      pause(READ_LIMIT_MS, undefined, { ref: false }),
    ]);
    if (!transcript) throw new Error('The browser did not answer in time.');
    if (!transcript.complete) updates.note(`Earlier messages may be missing here. See ${conversationUrl}`);
    return onPage(transcript, latest && isUnderWay(latest.turn.state) ? latest : undefined);
  } catch (error) {
    // After a failed load, clients start a new session without a word, and the conversation is lost to the person.
    updates.note(`${toErrorInfo(error).message} Only the messages sent from this session are shown.`);
    return turns.all.flatMap(journaled);
  }
}

export async function replayHistory(client: Client, turns: SessionTurns, updates: Updates): Promise<void> {
  for (const { id, role, markdown, ...files } of await readHistory(client, turns, updates)) {
    updates.say(role, [markdown, ...linesOnFiles(files)].filter(Boolean).join('\n\n'), id ?? crypto.randomUUID());
  }
}
