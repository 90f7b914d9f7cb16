-- The files that were generated as backgrounds. One goes when its file does.
CREATE TABLE backgrounds (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    file_key   TEXT NOT NULL UNIQUE REFERENCES storage_files (s3_key) ON DELETE CASCADE,
    prompt     TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    chosen     INTEGER NOT NULL DEFAULT 0, -- it is the blog's backdrop
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX backgrounds_chosen ON backgrounds (chosen) WHERE chosen;
