import type { Answer } from '../../../shared/wire/answer.js';
import { refOf } from './markdown/addresses.js';
import { Findings } from './markdown/findings.js';
import { FILE_CARD, readFileCard } from './markdown/links.js';
import { missingText } from './markdown/self-check.js';
import { toMarkdown } from './markdown/to-markdown.js';
import { precedes, unknownWrappers, unreadParts } from './markdown/unread.js';
import { awaitsImage } from './pending-work.js';
import { answerBlocks, followsPrompts, hasContent, inReply, mediaIn, messagesIn } from './reply.js';
import type { View } from './view.js';

function noteLeftOut(view: View, turn: Element, blocks: Element[], findings: Findings): void {
  const { css, layout } = view;
  const isLeftOut = (block: Element): boolean => hasContent(block) && !blocks.some((kept) => kept.contains(block));
  const earlier = layout.mixesCommentary ? inReply(view, turn, css.answer) : [];
  const [first] = blocks;
  if (css.closingProse && first?.matches(css.closingProse) && first.previousElementSibling?.matches(css.closingProse))
    earlier.push(first.previousElementSibling);
  if (earlier.some(isLeftOut)) findings.lacks("the turn's earlier messages were taken for commentary");
  if (blocks.some((block) => !followsPrompts(view, turn, block)))
    findings.lacks('the page shows no answer after the message that was added to the turn');
}

export function readAnswer(view: View, turn: Element, messageId: string | undefined, isResearch: boolean): Answer {
  const findings = new Findings();
  const [known, media] = [answerBlocks(view, turn), mediaIn(view, turn)];
  const blocks = [...known, ...unknownWrappers(view, turn, known, media)].sort((one, other) =>
    precedes(one, other) ? -1 : 1,
  );
  for (const item of media) {
    if (item instanceof HTMLImageElement) findings.addArtifact('image', refOf(item.src), item.alt);
    else if (item.matches(FILE_CARD)) readFileCard(item, findings);
    else findings.lacks(`${isResearch ? "the research report's" : 'an embedded'} frame cannot be read`);
  }
  if (awaitsImage(view, turn)) findings.lacks('an image is not drawn');
  noteLeftOut(view, turn, blocks, findings);
  for (const reason of unreadParts(view, turn, blocks, media)) findings.lacks(reason);

  const markdown = toMarkdown(blocks, findings);
  const missing = missingText(blocks, markdown);
  if (missing) findings.lacks(missing);
  const model = messagesIn(view, turn).at(-1)?.getAttribute('data-message-model-slug');
  return {
    markdown,
    source: 'page',
    ...(messageId && { messageId }),
    ...(model && { model }),
    ...(isResearch && { tool: 'research' }),
    ...findings.report(),
  };
}
