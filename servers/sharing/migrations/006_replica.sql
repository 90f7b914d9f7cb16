-- The machines that this one keeps in step with.
CREATE TABLE replica_peers (
    peer     TEXT PRIMARY KEY,
    sent     INTEGER NOT NULL DEFAULT 0, -- the last seq that was posted to it
    check_at INTEGER NOT NULL DEFAULT 0, -- when to compare summaries
    heard_at INTEGER,
    problem  TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;

-- The versions of each item. The text of the one that is shown is in its own table only.
CREATE TABLE replica_items (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT, -- every change gives a new one
    kind       TEXT NOT NULL,
    key        TEXT NOT NULL,
    state      TEXT NOT NULL,
    hash       INTEGER NOT NULL,
    source     TEXT NOT NULL, -- a peer that is known to have this state
    row_id     INTEGER,
    project_id INTEGER, -- the row's, which it gets back if it returns
    origin     TEXT NOT NULL, -- the key of the memory that it was stored in place of, or ''
    UNIQUE (kind, key)
) STRICT;

-- The items whose rows have changed since replica_items was written. Triggers fill it while sync is on.
CREATE TABLE replica_touched (
    kind   TEXT NOT NULL,
    key    TEXT NOT NULL,
    erased INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, key)
) STRICT, WITHOUT ROWID;

-- The versions that compete, or competed, with the one that is shown.
CREATE TABLE replica_conflicts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    kind        TEXT NOT NULL,
    key         TEXT NOT NULL,
    sum         TEXT NOT NULL,
    value       TEXT NOT NULL, -- a JSON record; null for a deletion
    found_at    INTEGER NOT NULL,
    resolved_at INTEGER,
    UNIQUE (kind, key, sum)
) STRICT;

-- Letters that wait to be merged.
CREATE TABLE replica_inbox (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    peer TEXT NOT NULL,
    body BLOB NOT NULL
) STRICT;

-- Letters that their peer has not acknowledged.
CREATE TABLE replica_letters (
    id    TEXT PRIMARY KEY,
    peer  TEXT NOT NULL,
    items INTEGER NOT NULL,
    since INTEGER NOT NULL -- its peer's sent, before it was posted
) STRICT, WITHOUT ROWID;

-- The memories that were read since a peer was last told. A trigger fills it while sync is on.
CREATE TABLE replica_reads (
    peer   TEXT NOT NULL,
    memory INTEGER NOT NULL,
    PRIMARY KEY (peer, memory)
) STRICT, WITHOUT ROWID;

-- What another machine erased, and is still in the trash here, as the journal names it.
CREATE TABLE replica_erasures (kind TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (kind, id)) STRICT, WITHOUT ROWID;
