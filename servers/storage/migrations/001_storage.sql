-- project_id has no foreign key: a file outlasts its project, and finds it again
-- when it returns from the trash. The text comes last, so that a list does not
-- read past it.
CREATE TABLE storage_files (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid           TEXT NOT NULL,
    s3_key         TEXT NOT NULL UNIQUE, -- what callers know it by, in any store
    original_name  TEXT NOT NULL,
    mime_type      TEXT NOT NULL,
    size_bytes     INTEGER NOT NULL,
    sha256         TEXT NOT NULL,
    bucket         TEXT NOT NULL, -- only a label
    reference_type TEXT NOT NULL,
    reference_id   INTEGER,
    project_id     INTEGER,
    store          TEXT NOT NULL, -- where the bytes are: disk or s3
    object         TEXT NOT NULL UNIQUE, -- and their name there
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL,
    text_due       INTEGER, -- when to try for the text, or NULL once that is done
    text_tries     INTEGER NOT NULL DEFAULT 0,
    text_unfinished INTEGER NOT NULL DEFAULT 0, -- readings that began and never returned
    text_note      TEXT NOT NULL DEFAULT '', -- why there is none
    text           TEXT NOT NULL DEFAULT '', -- as much as is searched
    text_rest      TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE INDEX storage_files_of_project ON storage_files (project_id);
CREATE INDEX storage_files_by_reference ON storage_files (reference_type, reference_id);
CREATE INDEX storage_files_unread ON storage_files (text_due) WHERE text_due IS NOT NULL;
-- A search by name or type reads this, and not the rows, which hold the files' text.
CREATE INDEX storage_files_listed ON storage_files (id, mime_type, original_name, project_id);

-- What each store holds, so that the quota needs no scan.
CREATE TABLE storage_usage (
    store TEXT PRIMARY KEY,
    files INTEGER NOT NULL,
    bytes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- How many files each project has of each type, so that a list's total does not read them. Project 0 is none.
CREATE TABLE storage_counts (
    project_id INTEGER NOT NULL,
    mime_type  TEXT NOT NULL,
    n          INTEGER NOT NULL,
    PRIMARY KEY (project_id, mime_type)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER storage_files_insert AFTER INSERT ON storage_files BEGIN
    INSERT INTO storage_usage VALUES (new.store, 1, new.size_bytes)
    ON CONFLICT DO UPDATE SET files = files + 1, bytes = bytes + excluded.bytes;
    INSERT INTO storage_counts VALUES (ifnull(new.project_id, 0), new.mime_type, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER storage_files_update AFTER UPDATE OF store, size_bytes, project_id, mime_type ON storage_files BEGIN
    INSERT INTO storage_usage VALUES (new.store, 1, new.size_bytes), (old.store, -1, -old.size_bytes)
    ON CONFLICT DO UPDATE SET files = files + excluded.files, bytes = bytes + excluded.bytes;
    INSERT INTO storage_counts VALUES (ifnull(new.project_id, 0), new.mime_type, 1), (ifnull(old.project_id, 0), old.mime_type, -1)
    ON CONFLICT DO UPDATE SET n = n + excluded.n;
    DELETE FROM storage_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

CREATE TRIGGER storage_files_delete AFTER DELETE ON storage_files BEGIN
    UPDATE storage_usage SET files = files - 1, bytes = bytes - old.size_bytes WHERE store = old.store;
    UPDATE storage_counts SET n = n - 1 WHERE project_id = ifnull(old.project_id, 0) AND mime_type = old.mime_type;
    DELETE FROM storage_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

-- Objects that no file owns: those being written, and those to be removed.
CREATE TABLE storage_claims (
    object     TEXT PRIMARY KEY,
    store      TEXT NOT NULL,
    reserved   INTEGER NOT NULL, -- bytes of the quota
    expires_at INTEGER NOT NULL  -- after this the object is removed
) STRICT, WITHOUT ROWID;

-- Upload links that have not been used yet.
CREATE TABLE storage_tickets (
    s3_key     TEXT PRIMARY KEY,
    upload     TEXT NOT NULL, -- as JSON, the upload and who asked for it
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The key that signs links.
CREATE TABLE storage_secret (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL
) STRICT;
