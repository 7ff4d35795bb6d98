import { join } from 'node:path';
import Sqlite from 'libsql';

/** Makes a running broker's home one that had a browser long ago. Only such a home calls an unseen key `not_sent`. */
export function noteFormerBrowser(home) {
  const record = { id: 'former', generation: 1, browserProduct: 'Chromium', build: '0', capabilities: [], leftAt: 0 };
  const sqlite = new Sqlite(join(home, 'journal.db'), { timeout: 5000 });
  sqlite.exec(`INSERT INTO entries VALUES ('providers', 'former', 0, '${JSON.stringify(record)}')`);
  sqlite.close();
}
