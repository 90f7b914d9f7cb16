CREATE TABLE contacts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL UNIQUE,
    key        TEXT NOT NULL UNIQUE, -- the Nostr key that signs their letters: 64 hex
    crow_id    TEXT UNIQUE,          -- NULL for someone who wrote without pairing
    ed25519    TEXT,
    name       TEXT,
    name_key   TEXT UNIQUE,          -- the name as it is compared
    pending    INTEGER NOT NULL DEFAULT 0,
    blocked    INTEGER NOT NULL DEFAULT 0,
    state      TEXT GENERATED ALWAYS AS (iif(blocked, 'blocked', iif(pending, 'request', 'accepted'))),
    wrapped    INTEGER NOT NULL DEFAULT 0,
    relays     TEXT,                 -- separated by spaces
    verified   INTEGER NOT NULL DEFAULT 0,
    bot        INTEGER NOT NULL DEFAULT 0,
    last_seen  INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
