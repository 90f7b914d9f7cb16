-- Fills a store behind Crow's back. "CLONE table id FOR numbers SET" copies a row that a tool
-- made, so only the columns that differ are named here: see cloning in seed.go.
-- Items span the past 1,000 days. Half belong to the first project or contact.
CREATE TEMP TABLE many AS WITH RECURSIVE c (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < {items})
SELECT i, format('00000000-0000-7000-8000-1%011d', i) AS uuid, unixepoch() * 1000 - ({items} - i + 1) * (86400000000 / {items}) AS at,
	iif(i % 2, 1, 1 + i / 2 % {few}) AS owner, 'tag' || (i % 50) AS tag FROM c;
CREATE TEMP TABLE few AS SELECT * FROM many WHERE i <= {few};

CLONE projects 1 FOR few SET
	name = 'Project ' || i
	slug = 'project-' || i
	description = prose(i, 20);
CLONE project_members 1 FOR few SET
	project_id = i + 1;
CLONE memories 1 FOR many SET
	content = prose(i, 25)
	digest = i
	category = 'category' || (i % 8)
	tags = tag
	tag_keys = json_array(tag)
	importance = 1 + i % 10
	project_id = iif(i % 3, NULL, owner)
	accessed_at = at;
CLONE schedules 1 FOR few SET
	task = 'reminder: ' || prose(i, 5);
CLONE notifications 1 FOR few SET
	title = prose(i, 6);
CLONE research_sources 1 FOR many SET
	project_id = owner
	title = prose(i, 8)
	title_key = prose(i, 8)
	work = replace(model.work, model.title, prose(i, 8))
	fingerprint = n.uuid
	first_fingerprint = n.uuid
	verified = i % 7 = 0
	relevance_score = 1 + i % 10
	tags = tag
	abstract = prose(i, 40);
CLONE research_notes 1 FOR many SET
	project_id = owner
	source_id = i
	tags = tag
	content = prose(i, 30);
INSERT INTO project_audit_log (project_id, created_at, contact_id, caller, action, target, detail, is_write)
SELECT owner, at, 0, 'bench', 'note.add', 'note:' || i, '', 1 FROM many;
CLONE prospects 1 FOR many SET
	tea_id = 'p' || i
	name = prose(i, 3)
	stage = json_array('prospect', 'contacted', 'engaged', 'declined') ->> (i % 4)
	notes = prose(i, 15);
CLONE data_saved 1 FOR few SET
	name = 'Chart ' || i;
CLONE data_case_studies 1 FOR few SET
	title = 'Study ' || i;

CLONE blog_posts 2 FOR few SET
	title = prose(i, 3)
	uuid = 'f' || substr(n.uuid, 2)
	slug = 'song-' || i
	slugs = json_array('song-' || i)
	published_at = at;
CLONE blog_posts 1 FOR many SET
	title = prose(i, 5)
	slug = 'post-' || i
	slugs = json_array('post-' || i)
	status = iif(i % 10, 'published', 'draft')
	published_at = iif(i % 10, at, NULL)
	tags = tag
	tag_keys = json_array(tag)
	content = prose(i, 60);
CLONE blog_setlists 1 FOR few SET
	name = 'Set ' || i;
-- These have their text, but no object to download.
CLONE storage_files 1 FOR many SET
	s3_key = 'file-' || i || '.txt'
	object = 'object-' || i
	original_name = 'file-' || i || '.txt'
	size_bytes = 200
	project_id = owner
	text_due = NULL
	text = prose(i, 35);

-- No feed ever falls due, and no article has an address, so nothing is fetched.
INSERT INTO media_sources (uuid, url, type, name, category, created_at, updated_at, fetched_at, due_at)
SELECT uuid, 'https://feed' || i || '.invalid/rss', 'rss', 'Feed ' || i, 'category' || (i % 8), at, at, at, 4e12 FROM few;
INSERT INTO media_articles (uuid, source_id, read, starred, published_at, created_at, updated_at, page_at, full_text,
	source_name, category, category_key, title, topics, topic_keys, summary, text)
SELECT uuid, 1 + i % {few}, i % 3 = 0, i % 100 = 0, recent, recent, recent, recent, 1, 'Feed ' || (1 + i % {few}),
	'category' || (i % 8), 'category' || (i % 8), prose(i, 7), tag, json_array(tag), prose(i, 20), prose(i, 50)
FROM (SELECT *, unixepoch() * 1000 - (unixepoch() * 1000 - at) / 50 AS recent FROM many); -- within the 30 days that articles are kept
INSERT INTO media_playlists (uuid, name, description, created_at, updated_at) SELECT uuid, 'Playlist ' || i, '', at, at FROM few;
INSERT INTO media_folders (uuid, name, description, query, created_at, updated_at)
SELECT uuid, 'Folder ' || i, '', json_object('category', 'category' || (i % 8)), at, at FROM many WHERE i <= 10;

-- The first key is a point of the curve, so that letters can be sealed for it.
INSERT INTO contacts (uuid, key, name, name_key, created_at, updated_at)
SELECT uuid, iif(i = 1, '79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798', format('%064x', i)),
	'Contact ' || i, 'contact ' || i, at, at FROM few;
INSERT INTO messages (uuid, contact_id, outgoing, kind, body, state, unread, sent_at, updated_at)
SELECT uuid, owner, i % 3 = 0, 'message', prose(i, 12), iif(i % 3, NULL, 'delivered'), i % 300 = 1, at, at FROM many;
INSERT INTO crossposts (uuid, idempotency_key, source_app, source_post_id, target_app, body, status, created_at, updated_at, scheduled_at, due_at)
SELECT uuid, uuid, 'blog', i, 'mastodon', '{}', 'published', at, at, at, at FROM few;

INSERT INTO crow_activity (at, caller, via, server, action, effect, outcome, micros, kind, item)
SELECT at, 'client' || (i % 7), 'http', 'memory', iif(i % 5, 'search_memories', 'store_memory'), iif(i % 5, 1, 2), 'ok', i % 9000,
	iif(i % 5, NULL, 'memory'), iif(i % 5, NULL, i) FROM many;

INSERT INTO conversations (uuid, service, title, messages, created_at, last_message_at, updated_at, opening, transcript)
SELECT uuid, 'ChatGPT', prose(i, 5), 2, at, at, at, substr(prose(i, 80), 1, 200), prose(i, 80) FROM many;
