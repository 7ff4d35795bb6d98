import type { Identity } from '../../../shared/wire/identity.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { awaitChange } from './await-change.js';
import { ChatMenu } from './chat-menu.js';
import { chatOnPage } from './describe.js';
import { rowOf } from './sidebar.js';

export async function archive(witnesses: Witnesses, identity: Identity): Promise<ResultOf<'archive'>> {
  const menu = new ChatMenu(witnesses, identity);
  const { view, conversationId } = menu;
  const isAccepted = (): boolean => witnesses.stream.details(conversationId)?.isArchived === true;
  const saysArchived = (): boolean => chatOnPage(witnesses, conversationId).archived === true;
  if (isAccepted() || saysArchived()) return { kind: 'archived' };
  const wasListed = !!rowOf(view, conversationId);
  // The page leaves a chat that it has archived, or takes its row away.
  const isShown = (): boolean =>
    !witnesses.shows(identity) || saysArchived() || (wasListed && !rowOf(view, conversationId));
  await menu.choose('archive', (click) => awaitChange(witnesses, { conversationId, isAccepted, isShown }, click));
  return { kind: 'archived' };
}
