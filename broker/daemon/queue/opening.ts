import type { TurnRecord } from '../journal/records.js';
import type { Opening } from '../targets/opener.js';

/** The page in which an `ask` is typed. It is always in a tab of our own. */
export function openingFor({ key, request, createdAt }: Pick<TurnRecord, 'key' | 'request' | 'createdAt'>): Opening {
  const purpose = { to: 'send', key, askedAt: createdAt, ifLastMessage: request.ifLastMessage } as const;
  return { need: 'write', create: true, ownedOnly: true, unused: true, clientId: request.clientId, purpose };
}
