CREATE TABLE blog_setlists (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    visibility  TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL -- raised by a change to its songs too
) STRICT;

-- post_id is no foreign key, so that a song and its setlist can leave the trash
-- in either order. A row whose post is gone is not shown.
CREATE TABLE blog_setlist_songs (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid         TEXT NOT NULL UNIQUE,
    setlist_id   INTEGER NOT NULL REFERENCES blog_setlists ON DELETE CASCADE,
    post_id      INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    precedence   INTEGER NOT NULL, -- of songs at one position, the highest comes first
    key_override TEXT NOT NULL,
    notes        TEXT NOT NULL,
    updated_at   INTEGER NOT NULL,
    UNIQUE (setlist_id, post_id)
) STRICT;

-- A new setlist needs no trigger, since the site keeps no answer for a page that is missing.
CREATE TRIGGER blog_setlists_update AFTER UPDATE ON blog_setlists BEGIN UPDATE blog_version SET version = version + 1; END;
CREATE TRIGGER blog_setlists_delete AFTER DELETE ON blog_setlists BEGIN UPDATE blog_version SET version = version + 1; END;

CREATE TRIGGER blog_setlist_songs_insert AFTER INSERT ON blog_setlist_songs BEGIN UPDATE blog_version SET version = version + 1; END;
CREATE TRIGGER blog_setlist_songs_update AFTER UPDATE ON blog_setlist_songs BEGIN UPDATE blog_version SET version = version + 1; END;
CREATE TRIGGER blog_setlist_songs_delete AFTER DELETE ON blog_setlist_songs BEGIN UPDATE blog_version SET version = version + 1; END;
