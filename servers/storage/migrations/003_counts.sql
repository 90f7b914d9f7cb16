-- A search by name or type reads this, and not the rows, which hold the files' text.
CREATE INDEX storage_files_listed ON storage_files (id, mime_type, original_name, project_id);

-- How many files each project has of each type, so that a list's total does not read them. Project 0 is none.
CREATE TABLE storage_counts (
    project_id INTEGER NOT NULL,
    mime_type  TEXT NOT NULL,
    n          INTEGER NOT NULL,
    PRIMARY KEY (project_id, mime_type)
) STRICT, WITHOUT ROWID;

INSERT INTO storage_counts SELECT ifnull(project_id, 0), mime_type, count(*) FROM storage_files GROUP BY 1, 2;

CREATE TRIGGER storage_counts_insert AFTER INSERT ON storage_files BEGIN
    INSERT INTO storage_counts VALUES (ifnull(new.project_id, 0), new.mime_type, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER storage_counts_update AFTER UPDATE OF project_id, mime_type ON storage_files BEGIN
    INSERT INTO storage_counts VALUES (ifnull(new.project_id, 0), new.mime_type, 1), (ifnull(old.project_id, 0), old.mime_type, -1)
    ON CONFLICT DO UPDATE SET n = n + excluded.n;
    DELETE FROM storage_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;

CREATE TRIGGER storage_counts_delete AFTER DELETE ON storage_files BEGIN
    UPDATE storage_counts SET n = n - 1 WHERE project_id = ifnull(old.project_id, 0) AND mime_type = old.mime_type;
    DELETE FROM storage_counts WHERE project_id = ifnull(old.project_id, 0) AND n = 0;
END;
