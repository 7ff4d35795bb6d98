import type { Answer, Artifact } from '../../../shared/wire/answer.js';
import { text } from '../../json.js';
import { Findings } from './findings.js';
import { noteUnknownKinds } from './kinds.js';
import { withoutFences } from './markdown/blocks.js';
import { documentsOf } from './markdown/canvas.js';
import { Citations } from './markdown/citations.js';
import { withoutCode } from './markdown/code.js';
import { withoutComponents } from './markdown/components.js';
import {
  gapAfter,
  idOf,
  imagesOf,
  isAnswer,
  isPrompt,
  isVisibleReply,
  type Message,
  metadataOf,
  textOf,
} from './message.js';
import { isResearch, researchOf } from './research.js';
import { missingImages } from './waiting.js';

/** What is known of a reply besides its messages. */
export interface Setting {
  /** As the page's request names it, and as the server's closing event does. */
  requestedModel?: string;
  model?: string;
  effort?: string;
  wantsResearch?: boolean;
  /** The canvas steps of the turns before it. */
  earlier?: () => Message[];
}

const FILE = /(?<=\]\(<)sandbox:\/[^>\n]+|(?<=[("])sandbox:\/(?:[^\s()"]|\([^\s()]*\))+/g;

/** The reply without the answers that a steering prompt has put aside: those before it, once another follows it. */
export function sinceSteering(reply: Message[]): Message[] {
  const lastAnswer = reply.findLastIndex(isAnswer);
  const steer = reply.findLastIndex((message, index) => index < lastAnswer && isPrompt(message));
  return reply.filter((message, index) => index > steer || !isAnswer(message));
}

/** The messages whose text is the answer, with each canvas document in its place. A research has none until its report. */
export function writtenOf(reply: Message[], { earlier = () => [] }: Setting, findings?: Findings): Message[] {
  if (reply.some(isResearch)) return [];
  const documents = documentsOf(reply, earlier, findings);
  return sinceSteering(reply)
    .map((message) => documents.get(message) ?? (isAnswer(message) ? message : undefined))
    .filter((message) => message !== undefined);
}

function fileNameOf(ref: string): string {
  const name = text(ref.split('/').pop());
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function artifactsOf(reply: Message[], source: string): Artifact[] {
  const files = source.includes('sandbox:') ? withoutCode(source.replaceAll('\\', '')).match(FILE) : [];
  return [
    ...[...new Set(reply.flatMap(imagesOf))].map((ref): Artifact => ({ kind: 'image', ref })),
    ...[...new Set(files)].map((ref): Artifact => ({ kind: 'file', ref, name: fileNameOf(ref) })),
  ];
}

const joinTexts = (messages: Message[], write: (message: Message) => string): string =>
  messages.map((message, index) => gapAfter(messages[index - 1]) + write(message)).join('');

/** The reply as it stands. Its text is untouched, but for the site's own marks. */
export function answerOf(reply: Message[], setting: Setting = {}): Answer {
  const findings = new Findings();
  const research = researchOf(reply);
  const report = research?.report ? [research.report] : [];
  const instead = research?.report ? report : reply.filter(isAnswer);
  const written = (research ? instead : writtenOf(reply, setting, findings)).filter(textOf);
  const all = [...reply, ...report];
  if (research && research.status !== 'completed') findings.lack('The research report could not be read in full.');
  if (missingImages(reply) > 0) findings.lack('An image was started and did not come.');
  noteUnknownKinds(all, findings);

  const citations = new Citations(all, findings);
  let hasComponents = false;
  const markdown = joinTexts(written, (message) => {
    const plain = withoutComponents(message, citations, findings);
    hasComponents ||= !plain.isWhole;
    return citations.write(withoutFences(plain.markdown), message);
  });
  const source = joinTexts(written, textOf);
  const artifacts = artifactsOf(all, hasComponents ? `${markdown}\n\n${source}` : markdown);
  const last = reply.findLast(isVisibleReply);
  const said = (key: string): string =>
    text(metadataOf(last)[key] ?? metadataOf(reply.findLast((message) => metadataOf(message)[key]))[key]);
  const [resolved, requested] = [said('resolved_model_slug'), setting.requestedModel || said('default_model_slug')];
  const effort = said('thinking_effort') || setting.effort;
  return {
    markdown,
    messageId: idOf(last) || undefined,
    // A message's `model_slug` is only a label, and can name the model that was asked for.
    model: setting.model || resolved || said('model_slug') || undefined,
    ...(setting.model && resolved && resolved !== setting.model && { resolvedModel: resolved }),
    ...(requested && { requestedModel: requested }),
    source: 'stream',
    ...(effort && { effort }),
    ...(research && { tool: 'research' }),
    ...(!research && setting.wantsResearch && { toolIgnored: true }),
    ...(artifacts.length > 0 && { artifacts }),
    ...(hasComponents ? { componentSource: source } : {}),
    ...findings.summary(),
  };
}
