CREATE TABLE blog_posts (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid            TEXT NOT NULL UNIQUE,
    slug            TEXT NOT NULL UNIQUE,
    status          TEXT NOT NULL,
    visibility      TEXT NOT NULL,
    published_at    INTEGER,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL, -- the change stamp: every edit raises it
    title           TEXT NOT NULL,
    excerpt         TEXT NOT NULL,
    author          TEXT NOT NULL,
    tags            TEXT NOT NULL,
    cover_image_key TEXT NOT NULL,
    origin          TEXT NOT NULL, -- what another server made the post from, or ''
    origin_digest   TEXT NOT NULL, -- of the title and text as that server last wrote them
    song_key        TEXT NOT NULL, -- the key that a song is written in, always spelled one way
    tag_keys        TEXT NOT NULL, -- JSON list: the tags, case-folded
    slugs           TEXT NOT NULL, -- JSON list: every slug that the post has had; an undo leaves it alone
    file_keys       TEXT NOT NULL, -- JSON list: the stored files that the post shows
    song_words      TEXT NOT NULL, -- for search: a song's artist, and its lyrics without chords
    content         TEXT NOT NULL  -- last, so that a list never reads it
) STRICT;

CREATE INDEX blog_posts_by_age ON blog_posts (created_at);
CREATE INDEX blog_posts_by_status ON blog_posts (status, created_at);
CREATE INDEX blog_posts_by_audience ON blog_posts (status, visibility, published_at);
CREATE INDEX blog_posts_by_origin ON blog_posts (origin);

-- What anyone may read. Whatever is served in public selects from here.
CREATE VIEW blog_public_posts AS SELECT * FROM blog_posts WHERE status = 'published' AND visibility = 'public';

-- Triggers copy a post's three lists to these tables, to be looked up.
CREATE TABLE blog_tags (tag TEXT NOT NULL, post_id INTEGER NOT NULL, PRIMARY KEY (tag, post_id)) STRICT, WITHOUT ROWID;
CREATE TABLE blog_slugs (slug TEXT NOT NULL, post_id INTEGER NOT NULL, PRIMARY KEY (slug, post_id)) STRICT, WITHOUT ROWID;
CREATE TABLE blog_files (key TEXT NOT NULL, post_id INTEGER NOT NULL, PRIMARY KEY (key, post_id)) STRICT, WITHOUT ROWID;

-- How many posts have each tag, so that no total reads the posts. The tag '' counts them all.
CREATE TABLE blog_counts (
    tag        TEXT NOT NULL,
    status     TEXT NOT NULL,
    visibility TEXT NOT NULL,
    n          INTEGER NOT NULL,
    PRIMARY KEY (tag, status, visibility)
) STRICT, WITHOUT ROWID;

CREATE VIEW blog_public_counts AS SELECT * FROM blog_counts WHERE status = 'published' AND visibility = 'public';

-- A setting that has no row has its default.
CREATE TABLE blog_settings (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL UNIQUE,
    value      TEXT NOT NULL, -- JSON
    updated_at INTEGER NOT NULL
) STRICT;

-- One row, which the triggers of every table that the site shows raise.
CREATE TABLE blog_version (version INTEGER NOT NULL) STRICT;
INSERT INTO blog_version VALUES (1);

CREATE TRIGGER blog_posts_insert AFTER INSERT ON blog_posts BEGIN
    INSERT OR IGNORE INTO blog_tags SELECT value, new.id FROM json_each(new.tag_keys);
    INSERT OR IGNORE INTO blog_slugs SELECT value, new.id FROM json_each(new.slugs);
    INSERT OR IGNORE INTO blog_files SELECT value, new.id FROM json_each(new.file_keys);
    INSERT INTO blog_counts SELECT value, new.status, new.visibility, 1 FROM (SELECT value FROM json_each(new.tag_keys) UNION SELECT '')
    WHERE true ON CONFLICT DO UPDATE SET n = n + 1;
    UPDATE blog_version SET version = version + 1;
END;

CREATE TRIGGER blog_posts_update AFTER UPDATE ON blog_posts BEGIN
    DELETE FROM blog_tags WHERE post_id = old.id AND tag IN (SELECT value FROM json_each(old.tag_keys));
    DELETE FROM blog_slugs WHERE post_id = old.id AND slug IN (SELECT value FROM json_each(old.slugs));
    DELETE FROM blog_files WHERE post_id = old.id AND key IN (SELECT value FROM json_each(old.file_keys));
    INSERT OR IGNORE INTO blog_tags SELECT value, new.id FROM json_each(new.tag_keys);
    INSERT OR IGNORE INTO blog_slugs SELECT value, new.id FROM json_each(new.slugs);
    INSERT OR IGNORE INTO blog_files SELECT value, new.id FROM json_each(new.file_keys);
    INSERT INTO blog_counts SELECT value, new.status, new.visibility, 1 FROM (SELECT value FROM json_each(new.tag_keys) UNION SELECT '')
    WHERE true ON CONFLICT DO UPDATE SET n = n + 1;
    UPDATE blog_counts SET n = n - 1
    WHERE tag IN (SELECT value FROM json_each(old.tag_keys) UNION SELECT '') AND status = old.status AND visibility = old.visibility;
    DELETE FROM blog_counts WHERE tag IN (SELECT value FROM json_each(old.tag_keys)) AND n = 0;
    UPDATE blog_version SET version = version + 1;
END;

CREATE TRIGGER blog_posts_delete AFTER DELETE ON blog_posts BEGIN
    DELETE FROM blog_tags WHERE post_id = old.id AND tag IN (SELECT value FROM json_each(old.tag_keys));
    DELETE FROM blog_slugs WHERE post_id = old.id AND slug IN (SELECT value FROM json_each(old.slugs));
    DELETE FROM blog_files WHERE post_id = old.id AND key IN (SELECT value FROM json_each(old.file_keys));
    UPDATE blog_counts SET n = n - 1
    WHERE tag IN (SELECT value FROM json_each(old.tag_keys) UNION SELECT '') AND status = old.status AND visibility = old.visibility;
    DELETE FROM blog_counts WHERE tag IN (SELECT value FROM json_each(old.tag_keys)) AND n = 0;
    UPDATE blog_version SET version = version + 1;
END;

CREATE TRIGGER blog_settings_insert AFTER INSERT ON blog_settings BEGIN UPDATE blog_version SET version = version + 1; END;
CREATE TRIGGER blog_settings_update AFTER UPDATE ON blog_settings BEGIN UPDATE blog_version SET version = version + 1; END;
CREATE TRIGGER blog_settings_delete AFTER DELETE ON blog_settings BEGIN UPDATE blog_version SET version = version + 1; END;
