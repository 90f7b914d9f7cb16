CREATE TABLE contacts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    key        TEXT NOT NULL UNIQUE, -- the Nostr key that signs their letters: 64 hex
    crow_id    TEXT UNIQUE,          -- NULL for someone who wrote without pairing
    ed25519    TEXT,
    name       TEXT,
    name_key   TEXT,                 -- the name as it is compared
    pending    INTEGER NOT NULL DEFAULT 0,
    blocked    INTEGER NOT NULL DEFAULT 0,
    state      TEXT GENERATED ALWAYS AS (iif(blocked, 'blocked', iif(pending, 'request', 'accepted'))),
    wrapped    INTEGER NOT NULL DEFAULT 0,
    relays     TEXT,                 -- separated by spaces
    verified   INTEGER NOT NULL DEFAULT 0,
    bot        INTEGER NOT NULL DEFAULT 0,
    announced  TEXT,                 -- the state that the owner was last told of
    last_seen  INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX contacts_by_name ON contacts (name_key);

-- What the owner tells others about themselves.
CREATE TABLE sharing_profile (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    name       TEXT,
    email_hash TEXT -- set while the owner is discoverable
) STRICT;

-- The invites that nobody has used yet.
CREATE TABLE invites (
    secret     TEXT PRIMARY KEY, -- the inviteId, which the acceptor must send back
    name       TEXT,             -- what the owner calls whoever accepts
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE messages (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    contact_id INTEGER NOT NULL REFERENCES contacts ON DELETE CASCADE,
    outgoing   INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    body       TEXT NOT NULL,
    group_name TEXT,
    letter     TEXT, -- the id of the letter that carried it
    state      TEXT,
    reason     TEXT,
    unread     INTEGER NOT NULL,
    sent_at    INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX messages_by_contact ON messages (contact_id, sent_at);
CREATE INDEX messages_received ON messages (sent_at) WHERE NOT outgoing;
CREATE INDEX messages_unread ON messages (contact_id) WHERE unread;
CREATE INDEX messages_by_letter ON messages (letter) WHERE letter IS NOT NULL;

CREATE TABLE message_groups (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    name       TEXT NOT NULL,
    name_key   TEXT NOT NULL UNIQUE,
    color      TEXT NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE message_group_members (
    group_id   INTEGER NOT NULL REFERENCES message_groups ON DELETE CASCADE,
    contact_id INTEGER NOT NULL REFERENCES contacts ON DELETE CASCADE,
    PRIMARY KEY (group_id, contact_id)
) STRICT;

-- The open rooms that the owner has invited someone to.
CREATE TABLE rooms (
    id         INTEGER PRIMARY KEY,
    code       TEXT NOT NULL,
    contact_id INTEGER NOT NULL REFERENCES contacts ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;

-- Other Crows' gateways that crow_find_contacts asks.
CREATE TABLE peer_relays (
    url TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
