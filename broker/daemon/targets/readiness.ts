import { needsSignIn, ruleFor } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import { holdsChat, isAstray } from '../providers/tabs.js';

/** `read` needs the conversation, and `write` a composer with nothing in the way. `look` waits for that, but takes any page. */
export type Need = 'look' | 'read' | 'write';

export const UNAVAILABLE = 'COMPUTER_CHATGPT_CONVERSATION_CONTENT_UNAVAILABLE';
/** While a page hydrates, it may show Stop for no reason, or none of its layout. */
export const HYDRATION_MS = 3000;

export interface NotReady extends Trouble {
  /** The page itself shows the trouble. Without this, it may only be slow. */
  isFinal?: boolean;
  /** The tab shows a sound page, but not the target's. */
  isElsewhere?: boolean;
}

export function whyNotReady(
  tab: TabReport,
  document: DocumentState,
  identity: Identity,
  need: Need,
): NotReady | undefined {
  const { blocker, layout, isBlank, hasEditor, hasMessages } = document;
  const isLost = isAstray(tab, identity);
  const hasContent = hasMessages || (document.isGenerating && Date.now() - document.loadedAt >= HYDRATION_MS);
  if (need === 'read' && hasContent && !isLost && !needsSignIn(blocker?.code)) return undefined;
  const { stopsLoads, isUnopened } = ruleFor(blocker?.code);
  if (blocker && (need !== 'read' || stopsLoads || isUnopened)) return { ...blocker, isFinal: true };
  if (isLost)
    return {
      code: 'cannot_load',
      message: 'ChatGPT left the address that was opened.',
      isFinal: hasEditor,
      isElsewhere: hasEditor,
    };
  if (isBlank) return { code: UNAVAILABLE, message: 'The page is empty.' };
  if (!layout) return { code: 'layout_unknown', message: "The page's layout is not one that tabtether knows." };
  if (holdsChat(tab) && !hasMessages) return { code: UNAVAILABLE, message: 'The conversation shows no messages.' };
  return hasEditor ? undefined : { code: 'composer_missing', message: 'The page shows no composer.' };
}
