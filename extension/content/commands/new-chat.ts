import { urlOf } from '../../../shared/identity.js';
import { placeOf } from '../../../shared/place.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { isInside, only } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

const ARRIVAL_MS = 3000;
const NEW_CHAT = /^(new chat|neuer chat|novo chat|nuevo chat|nouveau chat|новый чат|新しいチャット|新聊天|새 채팅)/i;

/** A link to that very page, outside the thread. A button says nothing of where it leads, so it must say "New chat". */
function controlFor(view: View, url: string): HTMLElement | undefined {
  const { projectId } = placeOf(url);
  const leadsThere = ({ href, target }: HTMLAnchorElement): boolean => {
    const place = href.startsWith(`${location.origin}/`) && !/[?#]/.test(href) && !target ? placeOf(href) : undefined;
    return place?.kind === 'new' && place.projectId === projectId;
  };
  const link = (outsideTurns(view, 'a[href]') as HTMLAnchorElement[]).find(leadsThere);
  if (link || projectId) return link;
  const buttons = outsideTurns(view, 'nav :is(button,[role="button"]):not([aria-haspopup])');
  return only(
    buttons.filter(
      (button) => NEW_CHAT.test(button.ariaLabel || wordsOf(button)) && !isInside(button, view.site.chatRow),
    ),
  );
}

/** Leaves the conversation for an empty chat, as a person does, with no load. */
export async function newChat(
  { witnesses, frames }: Context,
  { identity }: Command<'new_chat'>,
): Promise<ResultOf<'new_chat'>> {
  const { page } = witnesses;
  if (!(await frames.awaitDrawn(ARRIVAL_MS))) refuse('tab_not_drawn', 'The browser does not draw the tab.');
  const view = page.view();
  const isInUse = witnesses.isGenerating() || page.composer()?.text();
  const control = view && !isInUse ? controlFor(view, urlOf(identity)) : undefined;
  if (!control) refuse('target_identity_changed', 'The page offers no way to a new chat.');
  control.click();
  const isThere = await witnesses.until(() => witnesses.sendsTo(identity) && page.composer(), ARRIVAL_MS);
  return isThere ? { kind: 'new_chat_opened' } : refuse('target_identity_changed', 'No new chat opened.');
}
