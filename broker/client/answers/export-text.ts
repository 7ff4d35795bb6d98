import { linesOnFiles } from '../../../shared/message-files.js';
import { conversationUrlOf } from '../../../shared/place.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { ExportedTurn, ExportRecord } from './export-record.js';

const SPEAKERS = { user: '## User', assistant: '## ChatGPT' };

type Paragraph = string | false | undefined;

const literal = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>#&]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
const remark = (text: string): string => `> ${literal(text)}`;

function turnParagraphs(turn: ExportedTurn): Paragraph[] {
  const facts = [turn.createdAt, turn.state, turn.model, turn.conversationUrl];
  const reply = turn.answer ?? turn.partial;
  return [
    `# ${literal(turn.key)}`,
    facts.filter(Boolean).join(' · '),
    turn.pruned && remark('The prompt and the answer were erased.'),
    turn.prompt && `${SPEAKERS.user}\n\n${turn.prompt}`,
    ...linesOnFiles({ uploads: turn.files }).map(remark),
    reply !== undefined && `${SPEAKERS.assistant}\n\n${reply}`,
    turn.answer === undefined && turn.partial && remark('This is only a part of the answer.'),
    turn.lossy && remark(`The answer may lack something: ${turn.lossy}`),
    !turn.pruned && turn.error && remark(turn.error),
    ...linesOnFiles({ artifacts: turn.artifacts }).map(remark),
  ];
}

function conversationParagraphs({ conversationId, complete, messages }: Transcript): Paragraph[] {
  return [
    `# ${conversationUrlOf(conversationId)}`,
    !complete && remark('The start of the conversation may be missing.'),
    ...messages.flatMap(({ role, markdown, lossy, ...files }) => [
      `${SPEAKERS[role]}\n\n${markdown}`,
      ...linesOnFiles(files).map(remark),
      lossy && remark(`This message may lack something: ${lossy}`),
    ]),
  ];
}

/** `isFirst` is false for a record that follows another, from which a blank line sets it apart. */
export function asMarkdown({ turn, conversation }: ExportRecord, isFirst: boolean): string {
  const paragraphs = turn ? turnParagraphs(turn) : conversationParagraphs(conversation);
  const text = paragraphs.flatMap((paragraph) => (paragraph ? `${paragraph.trimEnd()}\n` : [])).join('\n');
  return isFirst ? text : `\n${text}`;
}

/** One line for a turn, or for each message of a conversation. */
export function asJsonLines({ turn, conversation }: ExportRecord): string {
  const lines = turn
    ? [turn]
    : conversation.messages.map((message) => ({ conversationId: conversation.conversationId, ...message }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
