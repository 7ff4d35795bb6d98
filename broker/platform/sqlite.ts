// libsql has no binary for some machines, such as Windows on Arm. Node's own SQLite stands in there, from Node 22.16.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type Sqlite from 'libsql';
import { TabtetherError } from '../../shared/errors.js';

/** `withoutWal` reads the database's own file alone, whatever its `-wal` holds. */
export type ReadMode = 'readOnly' | 'withoutWal';

const QUERIES: Record<ReadMode, string> = { readOnly: 'mode=ro', withoutWal: 'mode=ro&immutable=1' };

type Open = (name: string) => Sqlite.Database;

interface BuiltIn {
  isTransaction: boolean;
  exec(sql: string): void;
  close(): void;
  prepare(sql: string): Record<'run' | 'get' | 'all', (...values: unknown[]) => unknown>;
}

/** As much of libsql's interface as the journal uses. */
function likeLibsql(database: BuiltIn): Sqlite.Database {
  const like = {
    get inTransaction() {
      return database.isTransaction;
    },
    exec: (sql: string) => database.exec(sql),
    close: () => database.close(),
    prepare(sql: string) {
      const statement = database.prepare(sql);
      const spread = (name: keyof typeof statement) => (values: unknown[]) => statement[name](...values);
      return { run: spread('run'), get: spread('get'), all: spread('all') };
    },
  };
  return like as unknown as Sqlite.Database;
}

function load(): Open {
  const require = createRequire(import.meta.url);
  try {
    const Libsql: typeof Sqlite = require('libsql');
    return (name) => new Libsql(name);
  } catch (error) {
    const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
    if (major >= 24 || (major === 22 && minor >= 16)) {
      const { DatabaseSync } = require('node:sqlite');
      return (name) => likeLibsql(new DatabaseSync(name));
    }
    const [cause] = (error as Error).message.split('\n');
    throw new TabtetherError('platform_unsupported', `SQLite cannot be loaded: ${cause}`, {
      fix: 'Install tabtether again and run `tabtether setup`, or use Node 22.16 or newer.',
    });
  }
}

let open: Open | undefined;

export function openSqlite(path: string, { mode }: { mode?: ReadMode } = {}): Sqlite.Database {
  open ??= load();
  return open(mode ? `${pathToFileURL(path).href}?${QUERIES[mode]}` : path);
}
