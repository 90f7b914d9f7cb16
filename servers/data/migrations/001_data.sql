-- backend_id has no foreign key: a saved query outlasts its database, and finds
-- it again when it returns from the trash.
CREATE TABLE data_saved (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL,
    project_id  INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    backend_id  INTEGER NOT NULL,
    item_type   TEXT NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    sql         TEXT NOT NULL,
    config      TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE data_case_studies (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL,
    project_id  INTEGER REFERENCES projects ON DELETE CASCADE,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    sections    TEXT NOT NULL -- a JSON list
) STRICT;

-- A cache of drawings, which the trash does not keep.
CREATE TABLE data_figures (
    study_id INTEGER NOT NULL,
    section  INTEGER NOT NULL, -- counted from 1
    hash     TEXT NOT NULL, -- of the title, config and data
    svg      TEXT NOT NULL,
    PRIMARY KEY (study_id, section)
) STRICT;

CREATE TRIGGER data_case_study_went AFTER DELETE ON data_case_studies BEGIN
    DELETE FROM data_figures WHERE study_id = old.id;
END;
