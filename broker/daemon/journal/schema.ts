/** "tabt", so that another program's database is not taken for a journal. */
export const APPLICATION_ID = 0x74616274;

/**
 * Step N takes a journal from format N to N + 1. Released steps never change.
 * Free text is stored as JSON, because libsql cuts a string at its first NUL.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    state TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    sent_at INTEGER,
    conversation_id TEXT,
    user_message_id TEXT,
    prunable_since INTEGER,
    record TEXT NOT NULL
  );
  CREATE INDEX turns_by_state ON turns (state);
  CREATE INDEX turns_by_conversation ON turns (conversation_id, sent_at) WHERE conversation_id IS NOT NULL;
  CREATE INDEX turns_by_message ON turns (user_message_id) WHERE user_message_id IS NOT NULL;
  CREATE INDEX turns_to_prune ON turns (prunable_since) WHERE prunable_since IS NOT NULL;

  CREATE TABLE counts (state TEXT PRIMARY KEY, turns INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TRIGGER count_new AFTER INSERT ON turns BEGIN
    INSERT INTO counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET turns = turns + 1;
  END;
  CREATE TRIGGER count_moved AFTER UPDATE OF state ON turns WHEN old.state <> new.state BEGIN
    UPDATE counts SET turns = turns - 1 WHERE state = old.state;
    INSERT INTO counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET turns = turns + 1;
  END;

  CREATE TABLE texts (seq INTEGER NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (seq, kind));
  CREATE TABLE file_uses (digest TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (digest, seq)) WITHOUT ROWID;

  CREATE TABLE events (cursor INTEGER PRIMARY KEY, seq INTEGER, event TEXT NOT NULL);
  CREATE INDEX events_by_turn ON events (seq) WHERE seq IS NOT NULL;

  CREATE TABLE entries (
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, name)
  ) WITHOUT ROWID;
  `,
  `
  CREATE INDEX file_uses_by_turn ON file_uses (seq);

  CREATE VIRTUAL TABLE search_turns USING fts5 (grams, content = '', contentless_delete = 1, tokenize = ascii);
  CREATE VIRTUAL TABLE search_pieces USING fts5 (grams, content = '', contentless_delete = 1, tokenize = ascii);
  INSERT INTO search_turns (search_turns, rank) VALUES ('deletemerge', 1), ('automerge', 8);
  INSERT INTO search_pieces (search_pieces, rank) VALUES ('deletemerge', 1), ('automerge', 8);

  CREATE TABLE unindexed (seq INTEGER PRIMARY KEY, changes INTEGER NOT NULL);
  INSERT INTO unindexed SELECT seq, 0 FROM turns;
  CREATE TRIGGER index_new AFTER INSERT ON turns BEGIN
    INSERT INTO unindexed VALUES (new.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
  CREATE TRIGGER index_written AFTER INSERT ON texts BEGIN
    INSERT INTO unindexed VALUES (new.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
  CREATE TRIGGER index_dropped AFTER DELETE ON texts BEGIN
    INSERT INTO unindexed VALUES (old.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
  `,
];

export const FORMAT_VERSION = MIGRATIONS.length;
