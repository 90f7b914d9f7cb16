-- Signed claims that an account elsewhere is the owner's. Times are in
-- milliseconds; what is signed has them in seconds.
CREATE TABLE attestations (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid            TEXT NOT NULL,
    crow_id         TEXT NOT NULL,
    root_pubkey     TEXT NOT NULL, -- the Ed25519 key that signed
    app             TEXT NOT NULL,
    external_handle TEXT NOT NULL,
    app_pubkey      TEXT NOT NULL,
    version         INTEGER NOT NULL,
    sig             TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    revoked_at      INTEGER,
    reason          TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE crossposts (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid            TEXT NOT NULL, -- also the Idempotency-Key that the target is sent
    idempotency_key TEXT NOT NULL,
    source_app      TEXT NOT NULL,
    source_post_id  TEXT NOT NULL,
    target_app      TEXT NOT NULL,
    body            TEXT NOT NULL, -- JSON: the request to the target
    status          TEXT NOT NULL,
    target_post_id  TEXT NOT NULL DEFAULT '',
    target_url      TEXT NOT NULL DEFAULT '',
    error           TEXT NOT NULL DEFAULT '',
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    scheduled_at    INTEGER NOT NULL,
    published_at    INTEGER,
    due_at          INTEGER NOT NULL, -- of the next attempt
    sending         INTEGER NOT NULL DEFAULT 0, -- an attempt began, and may run until due_at
    doubted_at      INTEGER, -- when the first attempt began whose outcome is unknown
    account         TEXT NOT NULL DEFAULT '' -- a hash of the address and token of that attempt
) STRICT;

CREATE INDEX crossposts_by_key ON crossposts (idempotency_key);
CREATE INDEX crossposts_by_age ON crossposts (updated_at);
CREATE INDEX crossposts_due ON crossposts (due_at) WHERE status IN ('queued', 'ready');
