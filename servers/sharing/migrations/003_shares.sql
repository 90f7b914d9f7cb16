-- What was sent and received. No row holds stored text, so none outlives an erasure.
CREATE TABLE shares (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    contact_id INTEGER NOT NULL,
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
    updated_at INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX shares_sent ON shares (contact_id, share_type, item_id) WHERE direction = 'sent';
CREATE INDEX shares_of_contact ON shares (contact_id, thread);
CREATE INDEX shares_by_letter ON shares (letter);

-- What waits in the inbox. It is no collection, so no search finds it.
CREATE TABLE share_contents (
    share   INTEGER PRIMARY KEY REFERENCES shares ON DELETE CASCADE,
    title   TEXT NOT NULL,
    extent  TEXT NOT NULL,
    bytes   INTEGER NOT NULL,
    content BLOB NOT NULL
) STRICT;

CREATE TRIGGER share_settled AFTER UPDATE OF state ON shares WHEN new.state != 'waiting' BEGIN
    DELETE FROM share_contents WHERE share = new.id;
END;

CREATE TRIGGER shares_contact_went AFTER DELETE ON contacts BEGIN
    DELETE FROM shares WHERE contact_id = old.id;
END;
