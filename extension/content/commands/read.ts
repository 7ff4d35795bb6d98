import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { awaitWholePage, fetchOlder } from '../conversation/history.js';
import { hasDoubtfulPrompt, messagesOf } from '../conversation/transcript.js';
import { Refused, refuse } from '../refuse.js';
import type { Context } from './context.js';

export async function read(
  { witnesses }: Context,
  { identity, providerBinding }: Command<'read'>,
): Promise<ResultOf<'read'>> {
  const { page, stream } = witnesses;
  const conversationId = witnesses.conversationId() ?? '';
  await awaitWholePage(witnesses, conversationId);
  // A person's own tab is not scrolled.
  if (providerBinding.ownerToken && !witnesses.isGenerating()) await fetchOlder(witnesses, conversationId);
  if (!witnesses.shows(identity)) refuse('target_identity_changed', 'The tab no longer shows the conversation.');
  // A page goes on showing a chat that the server has since denied having.
  const failedLoad = stream.loadTrouble(conversationId) ?? page.loadNotice?.();
  if (failedLoad?.code === 'cannot_load') throw new Refused(failedLoad);

  const exchanges = witnesses.exchanges();
  const isProven = !page.isParsing() && !failedLoad && !hasDoubtfulPrompt(exchanges);
  const transcript = {
    conversationId,
    isGenerating: witnesses.isGenerating(exchanges.at(-1)),
    complete: isProven && witnesses.startsAtFirstExchange(),
    messages: messagesOf(witnesses, exchanges),
  };
  return { kind: 'transcript', transcript };
}
