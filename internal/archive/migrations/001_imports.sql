-- How far the import of each archive has come, so that it can be run again.
CREATE TABLE crow_imports (
    archive TEXT NOT NULL,    -- the SHA-256 of its manifest
    part    TEXT NOT NULL,    -- a table, or the files
    floor   INTEGER NOT NULL, -- the highest id that had been used here before
    shift   INTEGER NOT NULL, -- what is added to the ids of new items
    vacant  TEXT NOT NULL,    -- JSON list: Crow's own rows, which the archive's replace
    done    INTEGER NOT NULL, -- lines
    PRIMARY KEY (archive, part)
) STRICT, WITHOUT ROWID;

-- The lines among those that were refused, which the next run tries again.
CREATE TABLE crow_import_skips (
    archive TEXT NOT NULL,
    part    TEXT NOT NULL,
    line    INTEGER NOT NULL,
    PRIMARY KEY (archive, part, line)
) STRICT, WITHOUT ROWID;

-- The items that were erased here, which no import brings back.
CREATE TABLE crow_import_bars (
    part TEXT NOT NULL,
    uuid TEXT NOT NULL,
    item INTEGER NOT NULL,
    PRIMARY KEY (part, uuid)
) STRICT, WITHOUT ROWID;
