import { conversationUrlOf } from '../../../shared/place.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { ExportedTurn } from './export.js';

const SPEAKERS = { user: '## User', assistant: '## ChatGPT' };

type Paragraph = string | false | undefined;

const literal = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&]/g, '\\$&');
const remark = (text: string): string => `> ${literal(text)}`;

function turnParagraphs(turn: ExportedTurn): Paragraph[] {
  const facts = [turn.createdAt, turn.state, turn.model, turn.conversationUrl];
  const reply = turn.answer ?? turn.partial;
  return [
    `# ${literal(turn.key)}`,
    facts.filter(Boolean).join(' · '),
    turn.pruned && remark('The prompt and the answer were removed for age.'),
    turn.prompt && `${SPEAKERS.user}\n\n${turn.prompt}`,
    turn.files && remark(`Attached: ${turn.files.join(', ')}`),
    reply !== undefined && `${SPEAKERS.assistant}\n\n${reply}`,
    turn.answer === undefined && turn.partial && remark('This is only a part of the answer.'),
    turn.lossy && remark(`The answer may lack something: ${turn.lossy}`),
    turn.error && remark(turn.error),
    ...(turn.artifacts ?? []).map(({ kind, name, ref }) => remark(`ChatGPT made the ${kind} ${name ?? ref}`)),
  ];
}

function conversationParagraphs({ conversationId, complete, messages }: Transcript): Paragraph[] {
  return [
    `# ${conversationUrlOf(conversationId)}`,
    !complete && remark('The start of the conversation may be missing.'),
    ...messages.flatMap(({ role, markdown, lossy }) => [
      `${SPEAKERS[role]}\n\n${markdown}`,
      lossy && remark(`This message may lack something: ${lossy}`),
    ]),
  ];
}

export function asMarkdown(turns: ExportedTurn[], conversations: Transcript[]): string {
  const paragraphs = [...turns.flatMap(turnParagraphs), ...conversations.flatMap(conversationParagraphs)];
  return paragraphs.flatMap((paragraph) => (paragraph ? `${paragraph.trimEnd()}\n` : [])).join('\n');
}

/** One line for each turn, and for each message of a conversation. */
export function asJsonLines(turns: ExportedTurn[], conversations: Transcript[]): string {
  const messages = conversations.flatMap(({ conversationId, messages }) =>
    messages.map((message) => ({ conversationId, ...message })),
  );
  return [...turns, ...messages].map((record) => `${JSON.stringify(record)}\n`).join('');
}
