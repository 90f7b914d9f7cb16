CREATE TABLE outside_servers (
    name           TEXT PRIMARY KEY,
    title          TEXT NOT NULL,
    kind           TEXT NOT NULL,
    connection     TEXT NOT NULL,
    project_id     INTEGER,
    page           TEXT NOT NULL,
    by_owner       INTEGER NOT NULL,
    -- Empty while it waits. It is checked against files outside the database.
    proof          TEXT NOT NULL DEFAULT '',
    last_error     TEXT NOT NULL DEFAULT '',
    last_connected INTEGER,
    log            TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE outside_tools (
    server   TEXT PRIMARY KEY REFERENCES outside_servers ON DELETE CASCADE,
    tools    INTEGER NOT NULL,
    withheld INTEGER NOT NULL,
    -- The id and the proof of the seal on pins.
    seal     TEXT NOT NULL,
    proof    TEXT NOT NULL,
    pins     TEXT NOT NULL -- JSON
) STRICT;

-- One row, which tells every process that what it keeps in memory is out of date.
-- It is random, so that a restored database does not repeat an earlier one.
CREATE TABLE outside_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO outside_revision VALUES (0);

CREATE TRIGGER outside_added AFTER INSERT ON outside_servers
BEGIN UPDATE outside_revision SET revision = random() & 0xfffffffffffff | 1; END;
CREATE TRIGGER outside_changed AFTER UPDATE OF name, title, kind, connection, project_id, page, by_owner, proof ON outside_servers
BEGIN UPDATE outside_revision SET revision = random() & 0xfffffffffffff | 1; END;
CREATE TRIGGER outside_removed AFTER DELETE ON outside_servers
BEGIN UPDATE outside_revision SET revision = random() & 0xfffffffffffff | 1; END;
CREATE TRIGGER outside_pinned AFTER INSERT ON outside_tools
BEGIN UPDATE outside_revision SET revision = random() & 0xfffffffffffff | 1; END;
