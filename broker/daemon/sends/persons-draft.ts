// A draft that a person has left in the composer. It is overwritten only once it is safe in the journal.

import { urlOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ComposerContent } from '../../../shared/wire/provider/command-parts.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { Provider } from '../providers/provider.js';
import { holdsChat, isOursToChange } from '../providers/tabs.js';

/** All new chats share one saved draft, which outlasts its tab. Nobody is typing it unless a tab of theirs shows it. */
export function mayPark({ request }: TurnRecord, provider: Provider, identity: Identity): boolean {
  const showsDraft = (tab: TabReport): boolean => Boolean(tab.document?.hasDraft) && !holdsChat(tab);
  if (request.draft !== 'wait' || identity.namespace !== 'chatgpt.bootstrap' || request.after !== undefined)
    return false;
  return provider.tabs.filter(showsDraft).every(isOursToChange);
}

/** Gives whether the draft may now be overwritten. A person's attachments cannot be saved, so a draft with any may not. */
export function stash(
  journal: Journal,
  turn: TurnRecord,
  provider: Provider,
  identity: Identity,
  found: ComposerContent,
): boolean {
  const { db, turns, texts, parkedDrafts } = journal;
  const isParked = mayPark(turn, provider, identity);
  if (!(isParked || turn.request.draft === 'stash') || found.fileNames.length > 0 || !turn.offer) return false;
  db.transaction(() => {
    const earlier = texts.get(turn, 'stashed')?.filter((text) => text !== found.text) ?? [];
    texts.set(turn, 'stashed', [...earlier, found.text]);
    if (isParked) parkedDrafts.set(provider.id, { key: turn.key, projectUrl: urlOf(identity) });
    turns.change(turn, { draftStashed: true }, { type: 'draft_stashed', detail: { length: found.text.length } });
  });
  return true;
}
