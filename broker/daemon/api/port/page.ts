// The page into which the target port types.

import type { Identity } from '../../../../shared/wire/identity.js';
import type { SendMode } from '../../../../shared/wire/provider/command-parts.js';
import type { Binding } from '../../providers/binding.js';
import { TabTrouble } from '../../providers/tab-trouble.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'registry' | 'targets' | 'sends' | 'blocks'>;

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

export async function inSendingPage<Value>(uses: Uses, send: Send, work: (binding: Binding) => Promise<Value>) {
  const { account, identity, clientId, model, mode, key = '', askedAt, preparedIn } = send;
  const purpose = mode === 'resume' ? undefined : ({ to: 'send', key, askedAt, preparedIn } as const);
  const how = { need: 'write', create: true, clientId, preferredDocumentId: preparedIn, purpose } as const;
  try {
    return await uses.targets.useAny(account, identity, how, work);
  } catch (error) {
    if (error instanceof TabTrouble) uses.blocks.noteLimit(error, account, model);
    throw error;
  }
}
