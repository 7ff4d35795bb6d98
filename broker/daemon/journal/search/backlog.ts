import type { Answer } from '../../../../shared/wire/answer.js';
import type { Database } from '../database.js';
import { conditionOf, IS_TEMPORARY, type TurnFilter } from '../turn-filter.js';

/** A turn whose texts have changed since it was indexed. Triggers keep the list, so a commit pays one small row. */
export interface Unindexed {
  seq: number;
  changes: number;
  /** Its key, its prompt, and its answer or what came of it. Empty for a temporary chat, which is never searched. */
  text: string;
}

type Row = Omit<Unindexed, 'text'> & { key: string } & Record<'prompt' | 'answer' | 'partial', string | null>;

const PAGE_LENGTH = 200;
const PAGE_BYTES = 256 * 1024;

const textOf = (kind: string): string =>
  `(SELECT value FROM texts WHERE seq = turns.seq AND kind = '${kind}' AND NOT ${IS_TEMPORARY})`;

/** The newest of them that pass the filter: as many as can be read without holding up other work. */
export function readBacklog(db: Database, filter: TurnFilter = {}): Unindexed[] {
  const { where, values } = conditionOf(filter);
  const sizes = db.all<{ seq: number; bytes: number }>(
    `SELECT seq, (SELECT total(octet_length(value)) FROM texts WHERE seq = turns.seq) AS bytes
     FROM unindexed CROSS JOIN turns USING (seq) WHERE ${where} ORDER BY unindexed.seq DESC LIMIT ${PAGE_LENGTH}`,
    ...values,
  );
  let room = PAGE_BYTES;
  const page = sizes.filter(({ bytes }, at) => {
    room -= bytes;
    return at === 0 || room >= 0;
  });
  const rows = db.all<Row>(
    `SELECT seq, changes, iif(${IS_TEMPORARY}, '', key) AS key, ${textOf('prompt')} AS prompt, ${textOf('answer')} AS answer, ${textOf('partial')} AS partial
     FROM unindexed CROSS JOIN turns USING (seq) WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq DESC`,
    JSON.stringify(page.map(({ seq }) => seq)),
  );
  return rows.map(({ seq, changes, key, prompt, answer, partial }) => {
    const reply = answer ? (JSON.parse(answer) as Answer).markdown : JSON.parse(partial ?? '""');
    return { seq, changes, text: [key, JSON.parse(prompt ?? '""'), reply].join('\n') };
  });
}
