import type { Result } from '../../../shared/wire/methods.js';
import type { Services } from './services.js';

/** A person's word that the missing turns will not come back. A sound journal is left as it is. */
export function newJournal({ journal }: Pick<Services, 'journal'>): Result<'new_journal'> {
  if (!journal.custody.fault()) return { renewed: false, doubtfulKeys: [] };
  const doubtful = journal.turns.unsettled().filter(({ error }) => error?.code === 'journal_lost');
  return { renewed: true, doubtfulKeys: doubtful.map(({ key }) => key), setAside: journal.custody.renew() };
}
