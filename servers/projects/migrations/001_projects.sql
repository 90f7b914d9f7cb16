CREATE TABLE projects (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL,
    name        TEXT NOT NULL,
    slug        TEXT NOT NULL,
    type        TEXT NOT NULL,
    status      TEXT NOT NULL,
    tags        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL, -- the change stamp: every edit raises it
    description TEXT NOT NULL
) STRICT;

-- Members and the audit log have no foreign key: they outlast a project that
-- is in the trash, and say who may bring it back.
CREATE TABLE project_members (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    project_id INTEGER NOT NULL,
    contact_id INTEGER NOT NULL, -- 0 is the owner of this Crow
    role       TEXT NOT NULL,
    overrides  TEXT NOT NULL, -- a JSON object of booleans
    allowed    TEXT NOT NULL, -- the same, on top of what the role gives
    mode       TEXT NOT NULL,
    granted_by INTEGER NOT NULL,
    granted_at INTEGER NOT NULL,
    revoked_at INTEGER,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX project_members_active ON project_members (contact_id, project_id) WHERE revoked_at IS NULL;
CREATE INDEX project_members_of_project ON project_members (project_id);

CREATE TABLE project_audit_log (
    id         INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    contact_id INTEGER NOT NULL,
    caller     TEXT NOT NULL,
    action     TEXT NOT NULL,
    target     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    is_write   INTEGER NOT NULL
) STRICT;

CREATE INDEX project_audit_log_in_order ON project_audit_log (project_id, created_at);
CREATE INDEX project_audit_log_by_action ON project_audit_log (project_id, action, created_at);

CREATE TABLE data_backends (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid           TEXT NOT NULL,
    project_id     INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name           TEXT NOT NULL,
    backend_type   TEXT NOT NULL,
    connection     TEXT NOT NULL, -- a command as JSON, a file's path or a variable's name
    tags           TEXT NOT NULL,
    writable       INTEGER NOT NULL,
    import_name    TEXT NOT NULL, -- of the table file that it was made from
    import_sha256  TEXT NOT NULL,
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL
) STRICT;

-- The backends that came, changed, went, or were archived or reopened, and whose approval
-- is still to be ended. Triggers list them, so that no undo escapes.
CREATE TABLE unsettled_backends (id INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER backend_came AFTER INSERT ON data_backends WHEN new.backend_type != 'sqlite' BEGIN
    INSERT INTO unsettled_backends VALUES (new.id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER backend_changed AFTER UPDATE OF project_id, backend_type, connection ON data_backends
WHEN (old.project_id, old.backend_type, old.connection) != (new.project_id, new.backend_type, new.connection)
    AND (old.backend_type != 'sqlite' OR new.backend_type != 'sqlite') BEGIN
    INSERT INTO unsettled_backends VALUES (new.id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER backend_went AFTER DELETE ON data_backends WHEN old.backend_type != 'sqlite' BEGIN
    INSERT INTO unsettled_backends VALUES (old.id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER backends_archived AFTER UPDATE OF status ON projects WHEN (old.status = 'archived') != (new.status = 'archived') BEGIN
    INSERT INTO unsettled_backends SELECT id FROM data_backends WHERE project_id = new.id AND backend_type != 'sqlite' ON CONFLICT DO NOTHING;
END;

-- backend_id has no foreign key: a source outlasts its backend, and finds it
-- again when it returns from the trash. The long texts come last, so that a list
-- does not read past them.
CREATE TABLE research_sources (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid               TEXT NOT NULL,
    project_id         INTEGER REFERENCES projects ON DELETE CASCADE,
    backend_id         INTEGER,
    source_type        TEXT NOT NULL,
    verified           INTEGER NOT NULL,
    relevance_score    INTEGER NOT NULL,
    created_at         INTEGER NOT NULL,
    updated_at         INTEGER NOT NULL,
    fetched_at         INTEGER,
    title              TEXT NOT NULL,
    work               TEXT NOT NULL, -- the rest of what is cited, as JSON
    authors            TEXT NOT NULL, -- from work, for search
    imprint            TEXT NOT NULL, -- likewise
    title_key          TEXT NOT NULL, -- to sort by
    doi_key            TEXT,
    fingerprint        TEXT NOT NULL,
    first_fingerprint  TEXT NOT NULL, -- so that an import knows a source that was corrected
    citation_apa       TEXT NOT NULL, -- written by hand
    citation_format    TEXT NOT NULL,
    retrieval_method   TEXT NOT NULL,
    tags               TEXT NOT NULL,
    page_url           TEXT NOT NULL,
    content_summary    TEXT NOT NULL,
    abstract           TEXT NOT NULL,
    capture            TEXT NOT NULL DEFAULT '', -- as JSON, the query that gave full_text, if one did
    verification_notes TEXT NOT NULL,
    full_text          TEXT NOT NULL, -- as it was given
    page_text          TEXT NOT NULL  -- as it was fetched
) STRICT;

CREATE UNIQUE INDEX sources_by_doi ON research_sources (doi_key, ifnull(project_id, 0)) WHERE doi_key IS NOT NULL;
CREATE INDEX sources_by_fingerprint ON research_sources (fingerprint, project_id);
CREATE INDEX sources_by_first_fingerprint ON research_sources (first_fingerprint, project_id);

-- Each order of a list has an index, which also holds all that a list filters by.
CREATE INDEX sources_by_recent ON research_sources (created_at, id, project_id, source_type, verified, backend_id);
CREATE INDEX sources_by_relevance ON research_sources (relevance_score, id, project_id, source_type, verified, backend_id);
CREATE INDEX sources_by_title ON research_sources (title_key, id, project_id, source_type, verified, backend_id);
CREATE INDEX sources_of_sort ON research_sources (source_type, verified, project_id, backend_id);
CREATE INDEX sources_of_project ON research_sources (project_id, tags, verified);

-- source_id has no foreign key: a note outlasts its source, and finds it again
-- when it returns from the trash.
CREATE TABLE research_notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid       TEXT NOT NULL,
    project_id INTEGER REFERENCES projects ON DELETE CASCADE,
    source_id  INTEGER,
    note_type  TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    title      TEXT NOT NULL,
    tags       TEXT NOT NULL,
    content    TEXT NOT NULL
) STRICT;

CREATE INDEX notes_by_recent ON research_notes (created_at, id, project_id, note_type);
CREATE INDEX notes_of_project ON research_notes (project_id, created_at, id, note_type);
CREATE INDEX notes_of_source ON research_notes (source_id) WHERE source_id IS NOT NULL;

-- How many sources and notes there are of each sort, so that no total needs a
-- scan. 0 stands for no project and no backend.
CREATE TABLE source_counts (
    project_id  INTEGER NOT NULL,
    source_type TEXT NOT NULL,
    verified    INTEGER NOT NULL,
    backend_id  INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    PRIMARY KEY (project_id, source_type, verified, backend_id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER source_counts_insert AFTER INSERT ON research_sources BEGIN
    INSERT INTO source_counts VALUES (ifnull(new.project_id, 0), new.source_type, new.verified, ifnull(new.backend_id, 0), 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER source_counts_update AFTER UPDATE OF project_id, source_type, verified, backend_id ON research_sources BEGIN
    INSERT INTO source_counts
    VALUES (ifnull(new.project_id, 0), new.source_type, new.verified, ifnull(new.backend_id, 0), 1),
           (ifnull(old.project_id, 0), old.source_type, old.verified, ifnull(old.backend_id, 0), -1)
    ON CONFLICT DO UPDATE SET n = n + excluded.n;
    DELETE FROM source_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

CREATE TRIGGER source_counts_delete AFTER DELETE ON research_sources BEGIN
    INSERT INTO source_counts VALUES (ifnull(old.project_id, 0), old.source_type, old.verified, ifnull(old.backend_id, 0), -1)
    ON CONFLICT DO UPDATE SET n = n - 1;
    DELETE FROM source_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

CREATE TABLE note_counts (
    project_id INTEGER NOT NULL,
    note_type  TEXT NOT NULL,
    n          INTEGER NOT NULL,
    PRIMARY KEY (project_id, note_type)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER note_counts_insert AFTER INSERT ON research_notes BEGIN
    INSERT INTO note_counts VALUES (ifnull(new.project_id, 0), new.note_type, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER note_counts_update AFTER UPDATE OF project_id, note_type ON research_notes BEGIN
    INSERT INTO note_counts VALUES (ifnull(new.project_id, 0), new.note_type, 1), (ifnull(old.project_id, 0), old.note_type, -1)
    ON CONFLICT DO UPDATE SET n = n + excluded.n;
    DELETE FROM note_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

CREATE TRIGGER note_counts_delete AFTER DELETE ON research_notes BEGIN
    INSERT INTO note_counts VALUES (ifnull(old.project_id, 0), old.note_type, -1) ON CONFLICT DO UPDATE SET n = n - 1;
    DELETE FROM note_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;
