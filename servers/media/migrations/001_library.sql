CREATE TABLE media_sources (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid         TEXT NOT NULL UNIQUE,
    url          TEXT NOT NULL UNIQUE,
    first_url    TEXT NOT NULL DEFAULT '', -- the address before any permanent redirect
    type         TEXT NOT NULL,
    name         TEXT NOT NULL,
    category     TEXT NOT NULL DEFAULT '',
    site_url     TEXT NOT NULL DEFAULT '',
    interval_min INTEGER NOT NULL DEFAULT 30 CHECK (interval_min BETWEEN 5 AND 1440),
    enabled      INTEGER NOT NULL DEFAULT 1,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL,
    -- The rest is how fetching went on this machine.
    fetched_at    INTEGER, -- the last success
    due_at        INTEGER NOT NULL DEFAULT 0,
    retry_at      INTEGER, -- the site asked not to be fetched before this
    failures      INTEGER NOT NULL DEFAULT 0, -- in a row
    error         TEXT NOT NULL DEFAULT '',
    etag          TEXT NOT NULL DEFAULT '',
    last_modified TEXT NOT NULL DEFAULT '',
    digest        TEXT NOT NULL DEFAULT '' -- of the feed as it was last read
) STRICT;

CREATE INDEX media_sources_due ON media_sources (due_at) WHERE enabled;
CREATE INDEX media_sources_by_first_url ON media_sources (first_url);

CREATE TABLE media_articles (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid         TEXT NOT NULL UNIQUE,
    source_id    INTEGER REFERENCES media_sources ON DELETE SET NULL,
    read         INTEGER NOT NULL DEFAULT 0 CHECK (read IN (0, 1)),
    starred      INTEGER NOT NULL DEFAULT 0 CHECK (starred IN (0, 1)),
    saved        INTEGER NOT NULL DEFAULT 0 CHECK (saved IN (0, 1)),
    vote         INTEGER NOT NULL DEFAULT 0,
    published_at INTEGER,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL,
    page_at      INTEGER, -- when its own page was last asked for
    full_text    INTEGER NOT NULL DEFAULT 0, -- text and html are the whole article
    -- An article outlives its source, so it has a copy of these four.
    source_name  TEXT NOT NULL DEFAULT '',
    category     TEXT NOT NULL DEFAULT '',
    category_key TEXT NOT NULL DEFAULT '', -- case-folded
    former_feed  TEXT, -- the address of the source, once that is removed
    keys         TEXT NOT NULL DEFAULT '[]', -- JSON list: the hashes by which its item is known again
    url          TEXT NOT NULL DEFAULT '',
    title        TEXT NOT NULL,
    author       TEXT NOT NULL DEFAULT '',
    topics       TEXT NOT NULL DEFAULT '',
    topic_keys   TEXT NOT NULL DEFAULT '[]', -- JSON list: the topics, case-folded
    audio_url    TEXT NOT NULL DEFAULT '',
    duration_sec INTEGER NOT NULL DEFAULT 0,
    summary      TEXT NOT NULL DEFAULT '',
    text         TEXT NOT NULL DEFAULT '', -- these two are last, so that a list never reads them
    html         TEXT NOT NULL DEFAULT '',
    lead         TEXT AS (substr(summary, 1, 400))
) STRICT;

CREATE INDEX media_articles_by_age ON media_articles (published_at);
CREATE INDEX media_articles_by_source ON media_articles (source_id, published_at, id, read, starred, saved, audio_url);
CREATE INDEX media_articles_by_category ON media_articles (category_key, published_at, id, read, starred, saved, audio_url);
CREATE INDEX media_articles_unread ON media_articles (published_at) WHERE read = 0;
CREATE INDEX media_articles_starred ON media_articles (published_at, id, read) WHERE starred = 1;
CREATE INDEX media_articles_saved ON media_articles (published_at, id, read) WHERE saved = 1;
CREATE INDEX media_articles_episodes ON media_articles (published_at, id, read) WHERE audio_url != '';
CREATE INDEX media_articles_orphans ON media_articles (former_feed) WHERE former_feed IS NOT NULL;
CREATE INDEX media_articles_expendable ON media_articles (created_at) WHERE starred = 0 AND saved = 0;

-- Triggers copy each article's topic_keys here, to be looked up.
CREATE TABLE media_topics (topic TEXT NOT NULL, article_id INTEGER NOT NULL, PRIMARY KEY (topic, article_id)) STRICT, WITHOUT ROWID;

-- Triggers count the articles here, so that no list has to. source_id is 0 for those without a source.
CREATE TABLE media_counts (
    source_id    INTEGER NOT NULL,
    category_key TEXT NOT NULL,
    articles     INTEGER NOT NULL,
    unread       INTEGER NOT NULL,
    PRIMARY KEY (source_id, category_key)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER media_articles_insert AFTER INSERT ON media_articles BEGIN
    INSERT OR IGNORE INTO media_topics SELECT value, new.id FROM json_each(new.topic_keys);
    INSERT INTO media_counts VALUES (ifnull(new.source_id, 0), new.category_key, 1, NOT new.read)
        ON CONFLICT DO UPDATE SET articles = articles + 1, unread = unread + excluded.unread;
END;

CREATE TRIGGER media_articles_delete AFTER DELETE ON media_articles BEGIN
    DELETE FROM media_topics WHERE article_id = old.id AND topic IN (SELECT value FROM json_each(old.topic_keys));
    UPDATE media_counts SET articles = articles - 1, unread = unread - (NOT old.read)
        WHERE source_id = ifnull(old.source_id, 0) AND category_key = old.category_key;
END;

CREATE TRIGGER media_articles_recount AFTER UPDATE OF source_id, category_key, read ON media_articles BEGIN
    UPDATE media_counts SET articles = articles - 1, unread = unread - (NOT old.read)
        WHERE source_id = ifnull(old.source_id, 0) AND category_key = old.category_key;
    INSERT INTO media_counts VALUES (ifnull(new.source_id, 0), new.category_key, 1, NOT new.read)
        ON CONFLICT DO UPDATE SET articles = articles + 1, unread = unread + excluded.unread;
END;

CREATE TRIGGER media_articles_retopic AFTER UPDATE OF topic_keys ON media_articles BEGIN
    DELETE FROM media_topics WHERE article_id = old.id AND topic IN (SELECT value FROM json_each(old.topic_keys));
    INSERT OR IGNORE INTO media_topics SELECT value, new.id FROM json_each(new.topic_keys);
END;

-- The keys of every item that a source has had, so that none comes back as new after it is cleaned up.
CREATE TABLE media_seen (
    source_id INTEGER NOT NULL REFERENCES media_sources ON DELETE CASCADE,
    key       INTEGER NOT NULL,
    PRIMARY KEY (source_id, key)
) STRICT, WITHOUT ROWID;

-- What the owner did with articles. A row outlives its article, and goes if the act is taken back.
CREATE TABLE media_signals (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL UNIQUE,
    article_id INTEGER REFERENCES media_articles ON DELETE SET NULL,
    kind       TEXT NOT NULL, -- read, star, save, up or down
    updated_at INTEGER NOT NULL,
    source_id  INTEGER REFERENCES media_sources ON DELETE SET NULL,
    category   TEXT NOT NULL,
    topics     TEXT NOT NULL,
    UNIQUE (article_id, kind)
) STRICT;

CREATE INDEX media_signals_by_age ON media_signals (updated_at);
