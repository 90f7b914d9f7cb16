-- 1 for a memory that sync brought from a project of another machine.
ALTER TABLE memories ADD COLUMN project_elsewhere INTEGER;
