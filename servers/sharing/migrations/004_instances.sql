-- This machine, and each that it is or was paired with.
CREATE TABLE instances (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    key          TEXT NOT NULL UNIQUE, -- the machine's Nostr key
    instance_id  TEXT NOT NULL UNIQUE, -- the start of it
    state        TEXT NOT NULL, -- own, joining, paired or revoked
    name         TEXT NOT NULL,
    hostname     TEXT NOT NULL,
    directory    TEXT NOT NULL,
    tailscale_ip TEXT NOT NULL,
    gateway_url  TEXT NOT NULL,
    topics       TEXT NOT NULL,
    sync_profile TEXT NOT NULL,
    is_home      INTEGER NOT NULL,
    paused_by    TEXT NOT NULL, -- owner, tool, or empty
    narrowed_by  TEXT NOT NULL, -- likewise: who gave it a profile without memories
    offline      INTEGER NOT NULL,
    last_error   TEXT NOT NULL,
    seen_at      INTEGER,
    pairing      TEXT NOT NULL, -- the hash of the code that paired the two
    allowed      TEXT NOT NULL, -- JSON: the terms that the owner set for it
    told         TEXT NOT NULL, -- JSON: the terms that it was last sent
    told_in      TEXT NOT NULL, -- the letter that carries them
    heard        TEXT NOT NULL  -- JSON: the latest terms that it sent
) STRICT;

-- The codes that this machine made. Spent ones stay a day, to say why they fail.
CREATE TABLE instance_codes (
    pairing    TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL,
    used_by    TEXT -- a machine's key
) STRICT, WITHOUT ROWID;

-- The calls that wait for another machine. Whichever process listens fills them in.
CREATE TABLE instance_calls (
    letter  TEXT PRIMARY KEY,
    peer    TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    signs   INTEGER NOT NULL DEFAULT 0, -- of life
    taker   TEXT, -- who gave the first
    answer  TEXT -- JSON
) STRICT;
