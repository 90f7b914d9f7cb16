CREATE TABLE conversations (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid            TEXT NOT NULL,
    service         TEXT NOT NULL,
    title           TEXT NOT NULL,
    messages        INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    last_message_at INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    opening         TEXT NOT NULL, -- the start of the transcript
    transcript      TEXT NOT NULL
) STRICT;

CREATE INDEX conversations_by_recent ON conversations (created_at, id);
