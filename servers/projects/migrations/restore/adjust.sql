-- A SQLite backend, also one in the trash or the history, follows the data folder to its new place.
UPDATE main.data_backends SET connection = new_data || substr(connection, length(old_data) + 1)
FROM restore WHERE old_data != new_data AND backend_type = 'sqlite' AND instr(connection, old_data) = 1;

UPDATE main.crow_versions SET before = json_set(before, '$.connection', new_data || substr(before ->> 'connection', length(old_data) + 1))
FROM restore WHERE old_data != new_data AND before ->> 'backend_type' = 'sqlite' AND instr(before ->> 'connection', old_data) = 1;

UPDATE main.crow_versions SET after = json_set(after, '$.connection', new_data || substr(after ->> 'connection', length(old_data) + 1))
FROM restore WHERE old_data != new_data AND after ->> 'backend_type' = 'sqlite' AND instr(after ->> 'connection', old_data) = 1;
