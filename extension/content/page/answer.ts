import type { Answer } from '../../../shared/wire/answer.js';
import { Findings } from './markdown/findings.js';
import { toMarkdown } from './markdown/to-markdown.js';
import { answerBlocks, followsPrompts, hasContent, inReply, mediaIn, messagesIn } from './reply.js';
import type { View } from './view.js';

export function readAnswer(view: View, turn: Element, messageId: string | undefined): Answer {
  const findings = new Findings();
  const blocks = answerBlocks(view, turn);
  const media = mediaIn(view, turn);
  for (const item of media) {
    if (item instanceof HTMLImageElement) findings.addArtifact('image', item.src, item.alt);
    else findings.lacks('an embedded frame cannot be read');
  }
  const isLeftOut = (block: Element): boolean => hasContent(block) && !blocks.some((kept) => kept.contains(block));
  if (view.layout.mixesCommentary && inReply(view, turn, view.css.answer).some(isLeftOut))
    findings.lacks("the turn's earlier messages were taken for commentary");
  if (blocks.some((block) => !followsPrompts(view, turn, block)))
    findings.lacks('the page shows no answer after the message that was added to the turn');

  const markdown = toMarkdown(blocks, findings);
  const model = messagesIn(view, turn).at(-1)?.getAttribute('data-message-model-slug');
  return { markdown, source: 'page', ...(messageId && { messageId }), ...(model && { model }), ...findings.report() };
}
