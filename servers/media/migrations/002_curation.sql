-- The for_you order that each reader is paging through.
CREATE TABLE media_rankings (
    reader  TEXT PRIMARY KEY, -- the caller and the filter
    made_at INTEGER NOT NULL,
    newest  INTEGER NOT NULL, -- articles with a higher id arrived since
    total   INTEGER NOT NULL,
    places  BLOB NOT NULL
) STRICT;

CREATE TABLE media_briefings (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL UNIQUE,
    title      TEXT NOT NULL,
    topic      TEXT NOT NULL,
    scheduled  INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    script     TEXT NOT NULL,
    stories    TEXT NOT NULL -- JSON: copies, since articles are cleaned up
) STRICT;

CREATE TABLE media_briefing_schedule (
    id           INTEGER PRIMARY KEY CHECK (id = 1),
    cron         TEXT NOT NULL,
    topic        TEXT NOT NULL,
    max_articles INTEGER NOT NULL CHECK (max_articles BETWEEN 1 AND 20),
    voice        TEXT NOT NULL,
    next_run     INTEGER, -- NULL while it is paused
    last_run     INTEGER,
    newest       INTEGER NOT NULL DEFAULT 0, -- the highest article id at the last run
    updated_at   INTEGER NOT NULL
) STRICT;

CREATE TABLE media_playlists (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE media_playlist_items (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL UNIQUE,
    playlist_id INTEGER NOT NULL REFERENCES media_playlists ON DELETE CASCADE,
    kind        TEXT NOT NULL CHECK (kind IN ('article', 'briefing')), -- an episode is an article
    item_id     INTEGER NOT NULL,
    title       TEXT NOT NULL,
    position    INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    article_id  INTEGER AS (iif(kind = 'article', item_id, NULL)), -- these two are item_id as it travels
    briefing_id INTEGER AS (iif(kind = 'briefing', item_id, NULL)),
    UNIQUE (playlist_id, kind, item_id)
) STRICT;

-- What the playlist items in the trash list.
CREATE TABLE media_held (kind TEXT NOT NULL, item_id INTEGER NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (kind, item_id)) STRICT, WITHOUT ROWID;

CREATE TABLE media_folders (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    query       TEXT NOT NULL, -- JSON
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    source_id   INTEGER AS (query ->> 'source_id') -- as it travels
) STRICT;

-- The files under media/audio.
CREATE TABLE media_audio (
    file    TEXT NOT NULL,
    kind    TEXT NOT NULL,
    item_id INTEGER NOT NULL,
    voice   TEXT NOT NULL,
    bytes   INTEGER NOT NULL,
    seconds INTEGER NOT NULL,
    used    INTEGER NOT NULL, -- highest for the one that was last asked for
    PRIMARY KEY (kind, item_id, file)
) STRICT, WITHOUT ROWID;

CREATE TABLE media_speech_days (day TEXT PRIMARY KEY, recordings INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE media_digest (
    id                  INTEGER PRIMARY KEY CHECK (id = 1),
    schedule            TEXT NOT NULL DEFAULT 'daily_morning' CHECK (schedule IN ('daily_morning', 'daily_evening', 'weekly')),
    email               TEXT NOT NULL DEFAULT '',
    custom_instructions TEXT NOT NULL DEFAULT '',
    enabled             INTEGER NOT NULL DEFAULT 0,
    updated_at          INTEGER,
    -- The rest is how sending went on this machine.
    not_before INTEGER NOT NULL DEFAULT 0,
    sent_at    INTEGER,
    newest     INTEGER NOT NULL DEFAULT 0, -- the highest article id when it was last sent
    error      TEXT NOT NULL DEFAULT ''
) STRICT;

INSERT INTO media_digest (id) VALUES (1);
