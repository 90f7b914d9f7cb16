-- An early database of Crow for Node: few tables, few columns, and no members.
CREATE TABLE memories (id INTEGER PRIMARY KEY, content TEXT NOT NULL, category TEXT NOT NULL, importance INTEGER, created_at TEXT);
INSERT INTO memories VALUES (7, 'The kiln cools for two days', 'process', NULL, '2026-01-10 18:00:00');
CREATE TABLE research_projects (id INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT, status TEXT, created_at TEXT);
INSERT INTO research_projects VALUES (4, 'Glazes', 'Ash and iron', 'paused', '2026-01-11 18:00:00');
CREATE TABLE research_notes (id INTEGER PRIMARY KEY, content TEXT NOT NULL, project_id INTEGER);
INSERT INTO research_notes VALUES (3, 'Tenmoku wants cone ten', 4);
CREATE TABLE blog_posts (id INTEGER PRIMARY KEY, slug TEXT NOT NULL, title TEXT NOT NULL, content TEXT NOT NULL, status TEXT);
INSERT INTO blog_posts VALUES (1, 'cracks', 'Cracks', 'Every mug.', 'published');
CREATE TABLE songbook_setlists (id INTEGER PRIMARY KEY, heading TEXT);
INSERT INTO songbook_setlists VALUES (1, 'In columns that nobody knows');
