// The page into which the target port types.

import { targetIdOf } from '../../../../shared/identity.js';
import { isSameDraft } from '../../../../shared/same-text.js';
import type { Identity } from '../../../../shared/wire/identity.js';
import type { DocumentState } from '../../../../shared/wire/page-reports.js';
import type { SendMode } from '../../../../shared/wire/provider/command-parts.js';
import { Binding, isUnresponsive } from '../../providers/binding.js';
import { TabTrouble } from '../../providers/tab-trouble.js';
import { tabsOf } from '../../targets/opener.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'registry' | 'targets' | 'sends' | 'slots' | 'pacing'>;

export interface Send {
  account: string;
  identity: Identity;
  clientId: string;
  text: string;
  mode: SendMode;
  model?: string;
  askedAt: number;
  key?: string;
  /** The document in which it was prepared a moment ago. That was checked then, and a load would lose the draft. */
  preparedIn?: string;
}

function mayBeStale({ targets, slots }: Uses, send: Send, document: DocumentState): boolean {
  const { identity, mode, key, askedAt, preparedIn } = send;
  if (mode === 'resume' || document.isGenerating || slots.isPageInUse(targetIdOf(identity), key)) return false;
  if (document.documentId === preparedIn) return targets.isBehind(document, identity);
  // The notice may be about another model. Only a fresh page can cap this one.
  return document.blocker?.code === 'usage_cap' || targets.isStale(document, identity, askedAt);
}

/** Such a page refuses the prompt anyway, and a load could lose what the person has typed. */
async function holdsPersonsDraft({ sends }: Uses, { identity, text }: Send, binding: Binding): Promise<boolean> {
  const seen = await binding.run({ kind: 'observe', identity }).catch(() => undefined);
  const draft = seen?.observation.composerText ?? '';
  if (draft.trim() === '' || isSameDraft(draft, text)) return false;
  return !sends.leftovers.isOurs(identity, { text: draft, fileNames: [] }, [binding.provider]);
}

export async function inSendingPage<Value>(uses: Uses, send: Send, work: (binding: Binding) => Promise<Value>) {
  const { account, identity, clientId, model, preparedIn } = send;
  const spared = new Set<string>();
  for (const provider of uses.registry.connected(account)) {
    for (const tab of tabsOf(provider, identity)) {
      if (!tab.document || isUnresponsive(provider, tab) || !mayBeStale(uses, send, tab.document)) continue;
      const { documentId } = tab.document;
      if (await holdsPersonsDraft(uses, send, new Binding(provider, documentId))) spared.add(documentId);
    }
  }
  const isStale = (document: DocumentState): boolean =>
    !spared.has(document.documentId) && mayBeStale(uses, send, document);
  const how = { need: 'write', create: true, clientId, preferredDocumentId: preparedIn, isStale } as const;
  try {
    return await uses.targets.useAny(account, identity, how, work);
  } catch (error) {
    if (error instanceof TabTrouble) uses.pacing.noteLimit(error, account, model);
    throw error;
  }
}
