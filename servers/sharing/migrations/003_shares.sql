-- What was sent and received. It is no collection, so no search finds what waits.
CREATE TABLE shares (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    contact_id INTEGER NOT NULL REFERENCES contacts ON DELETE CASCADE,
    direction  TEXT NOT NULL,    -- sent or received
    thread     TEXT NOT NULL,    -- the sender's random name for one item shared with one contact
    turn       INTEGER NOT NULL, -- counts the thread's letters, which may come in any order
    letter     TEXT NOT NULL,
    share_type TEXT NOT NULL,
    item_id    INTEGER,          -- what was sent, or the accepted copy
    digest     TEXT NOT NULL DEFAULT '',
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL DEFAULT '',
    revoked    INTEGER NOT NULL DEFAULT 0, -- the latest letter sent is a withdrawal
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- These three are NULL unless it waits, so that no text outlives an erasure.
    title      TEXT,
    extent     TEXT,
    content    TEXT
) STRICT;

CREATE UNIQUE INDEX shares_sent ON shares (contact_id, share_type, item_id) WHERE direction = 'sent';
CREATE INDEX shares_of_contact ON shares (contact_id, thread);
CREATE INDEX shares_by_letter ON shares (letter);
