-- A SQLite backend, also one in the trash or the history, follows the data folder to its new place.
UPDATE main.data_backends SET connection = new_data || substr(connection, length(old_data) + 1)
FROM restore WHERE old_data != new_data AND backend_type = 'sqlite' AND instr(connection, old_data) = 1;

UPDATE main.crow_versions SET before = json_set(before, '$.connection', new_data || substr(before ->> 'connection', length(old_data) + 1))
FROM restore WHERE old_data != new_data AND before ->> 'backend_type' = 'sqlite' AND instr(before ->> 'connection', old_data) = 1;

UPDATE main.crow_versions SET after = json_set(after, '$.connection', new_data || substr(after ->> 'connection', length(old_data) + 1))
FROM restore WHERE old_data != new_data AND after ->> 'backend_type' = 'sqlite' AND instr(after ->> 'connection', old_data) = 1;

-- A member has the rights that they have now, or none if they were removed.
UPDATE main.project_members AS old
SET role = new.role, overrides = new.overrides, allowed = new.allowed, mode = new.mode, revoked_at = new.revoked_at, updated_at = new.updated_at
FROM live.project_members AS new WHERE new.uuid = old.uuid AND old.contact_id != 0 AND old.revoked_at IS NULL;

-- A token that is limited to projects keeps those that the backup has too, in
-- the trash or not. In the backup, the same id may be another project's.
CREATE TEMP TABLE same_projects AS
SELECT was.id AS was, becomes.id AS becomes FROM (
    SELECT id, uuid FROM live.projects
    UNION SELECT item, before ->> 'uuid' FROM live.crow_versions WHERE kind = 'project' AND after IS NULL
) AS was JOIN (
    SELECT id, uuid FROM main.projects
    UNION SELECT item, before ->> 'uuid' FROM main.crow_versions WHERE kind = 'project' AND after IS NULL
) AS becomes USING (uuid);

INSERT INTO temp.notes
SELECT 'The token "' || name || '" no longer reaches a project that the backup lacks; `crow token list` shows what is left.' FROM main.tokens
WHERE limits ->> 'projects' IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(limits, '$.projects') WHERE value NOT IN (SELECT was FROM same_projects));

UPDATE main.tokens SET limits = json_set(limits, '$.projects', json((
    SELECT json_group_array(DISTINCT becomes) FROM json_each(limits, '$.projects') JOIN same_projects ON was = value
))) WHERE limits ->> 'projects' IS NOT NULL;

-- A client that has yet to fetch such a token asks again.
DELETE FROM main.oauth_requests WHERE limits ->> 'projects' IS NOT NULL AND consent_id IS NULL;
