-- These tables stay small, so only the look-up that every request makes has an index of its own.

-- A token that the owner made, or a consent, which has a client_id.
-- AUTOINCREMENT: sessions are tied to an id, so a new token never gets an old one's.
CREATE TABLE tokens (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL UNIQUE COLLATE NOCASE,
    limits       TEXT NOT NULL, -- JSON
    created_at   INTEGER NOT NULL,
    last_used_at INTEGER,
    client_id    TEXT,
    resource     TEXT,
    expires_at   INTEGER,
    -- The hash of the part that all of a consent's refresh tokens share.
    family       BLOB,
    -- How often it was refreshed, and the newest generation that made a request.
    generation   INTEGER NOT NULL DEFAULT 0,
    seen         INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The hashes of what is sent as a bearer token, and of the refresh token that came with it.
CREATE TABLE token_secrets (
    id         INTEGER PRIMARY KEY,
    token_id   INTEGER NOT NULL REFERENCES tokens ON DELETE CASCADE,
    hash       BLOB NOT NULL UNIQUE,
    refresh    BLOB,
    generation INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER,
    spent_at   INTEGER -- when a refresh token of this generation was first used
) STRICT;

-- OAuth clients that have registered themselves.
CREATE TABLE oauth_clients (
    id          TEXT PRIMARY KEY,
    metadata    TEXT NOT NULL, -- JSON
    secret_hash BLOB,
    created_at  INTEGER NOT NULL,
    approved_at INTEGER
) STRICT;

-- Requests for consent. One that the owner allows gets limits and a code.
CREATE TABLE oauth_requests (
    id          TEXT PRIMARY KEY,
    client_id   TEXT NOT NULL,
    client_name TEXT NOT NULL,
    checked     INTEGER NOT NULL, -- whether the redirect is known to be the client's
    redirect    TEXT NOT NULL,
    state       TEXT NOT NULL,
    challenge   TEXT NOT NULL,
    resource    TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    limits      TEXT, -- JSON
    code_hash   BLOB,
    consent_id  INTEGER -- set as the code is spent
) STRICT;
