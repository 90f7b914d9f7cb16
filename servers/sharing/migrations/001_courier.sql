-- It has its one row once sharing has started.
CREATE TABLE courier_state (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    started_at INTEGER NOT NULL
) STRICT;

-- The owner's changes to the list of relays.
CREATE TABLE courier_relays (
    url     TEXT PRIMARY KEY,
    removed INTEGER NOT NULL
) STRICT;

-- The relays on which peers listen.
CREATE TABLE courier_routes (
    self    TEXT NOT NULL,
    peer    TEXT NOT NULL,
    url     TEXT NOT NULL,
    used_at INTEGER NOT NULL,
    PRIMARY KEY (self, peer, url)
) STRICT, WITHOUT ROWID;

-- When each relay had last handed over all that it held for a key.
CREATE TABLE courier_cursors (
    key     TEXT NOT NULL,
    url     TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    fault   TEXT NOT NULL, -- why there is no connection now, or ''
    PRIMARY KEY (key, url)
) STRICT, WITHOUT ROWID;

CREATE TABLE courier_outbox (
    id         TEXT PRIMARY KEY,
    self       TEXT NOT NULL,
    peer       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    form       TEXT NOT NULL, -- bare, wrapped or parcel
    pieces     INTEGER NOT NULL,
    awaited    INTEGER NOT NULL, -- whether the peer will acknowledge it
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL DEFAULT '',
    attempts   INTEGER NOT NULL DEFAULT 0,
    wanted     TEXT NOT NULL DEFAULT '[]', -- JSON list: the pieces that the next attempt sends
    sent_at    INTEGER NOT NULL,
    tried_at   INTEGER,
    due_at     INTEGER, -- NULL once nothing is left to do
    expires_at INTEGER NOT NULL
) STRICT;

CREATE INDEX courier_outbox_by_due ON courier_outbox (due_at) WHERE due_at IS NOT NULL;

-- What a letter sends, until it is settled: a signed event, a rumor, or the pieces of a parcel.
CREATE TABLE courier_contents (
    letter TEXT NOT NULL REFERENCES courier_outbox ON DELETE CASCADE,
    piece  INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (letter, piece)
) STRICT;

-- The pieces of parcels that have arrived in part.
CREATE TABLE courier_pieces (
    self       TEXT NOT NULL,
    peer       TEXT NOT NULL,
    letter     TEXT NOT NULL,
    piece      INTEGER NOT NULL,
    arrived_at INTEGER NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (self, peer, letter, piece)
) STRICT;

-- The letters that have been handed over.
CREATE TABLE courier_seen (
    self       TEXT NOT NULL,
    peer       TEXT NOT NULL,
    letter     TEXT NOT NULL,
    stranger   INTEGER NOT NULL,
    refusal    TEXT NOT NULL,
    keep_until INTEGER NOT NULL, -- by then the letter is too old to be taken
    PRIMARY KEY (self, peer, letter)
) STRICT, WITHOUT ROWID;

-- The latest gift wraps that need not be opened again.
CREATE TABLE courier_wraps (
    id    INTEGER PRIMARY KEY,
    event TEXT NOT NULL UNIQUE
) STRICT;
