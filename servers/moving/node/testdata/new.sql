-- A late database of Crow for Node: every table, and the flaws that real ones have.
PRAGMA user_version = 8;

CREATE TABLE memories (id INTEGER PRIMARY KEY, content TEXT NOT NULL, category TEXT NOT NULL DEFAULT 'general', context TEXT, source TEXT, tags TEXT,
    importance INTEGER DEFAULT 5, access_count INTEGER, instance_id TEXT, project_id INTEGER, created_at DATETIME, updated_at TEXT, accessed_at TEXT, lamport_ts INTEGER);
INSERT INTO memories (id, content, category, tags, importance, project_id, created_at, updated_at) VALUES
    (1, 'The hives face south-east', 'general', 'bees, garden', 7, 2, '2026-03-01 08:30:00', '2026-04-02T09:15:00.250Z'),
    (2, 'Oxalic acid is for broodless weeks', 'process', NULL, 5.5, 77, '2026-03-02T10:00:00Z', NULL),
    (41, 'Märta keeps the spare smoker', 'person', NULL, 12, NULL, 'last spring', NULL),
    (42, '  ', 'general', NULL, 5, NULL, NULL, NULL);
CREATE VIRTUAL TABLE memories_fts USING fts5(content);
CREATE TABLE memory_embeddings_blob (memory_id INTEGER PRIMARY KEY, model TEXT NOT NULL, dim INTEGER NOT NULL, vec BLOB NOT NULL);
INSERT INTO memory_embeddings_blob VALUES (1, 'small', 1, x'0000803f');

CREATE TABLE crow_context (id INTEGER PRIMARY KEY, section_key TEXT NOT NULL, section_title TEXT NOT NULL, content TEXT NOT NULL,
    device_id TEXT, project_id INTEGER, sort_order INTEGER, enabled INTEGER, updated_at TEXT);
INSERT INTO crow_context VALUES
    (1, 'writing_style', 'Writing Style', 'Never use the word delve.', NULL, NULL, 55, 1, '2026-03-01 08:00:00'),
    (9, 'apiary', 'Apiary', 'Weights are in kilograms.', NULL, NULL, 100, 1, '2026-03-01 08:00:00'),
    (10, 'orphan', 'Orphan', 'Only for a project that is gone.', NULL, 77, 100, 1, NULL);

CREATE TABLE schedules (id INTEGER PRIMARY KEY, task TEXT NOT NULL, cron_expression TEXT NOT NULL, description TEXT, enabled INTEGER NOT NULL,
    last_run TEXT, next_run TEXT, created_at TEXT, updated_at TEXT);
INSERT INTO schedules (id, task, cron_expression, enabled, next_run) VALUES
    (1, 'reminder: weigh the hives', '0 0 9 * * MON', 1, '2026-05-04T09:00:00Z'), (2, 'pipeline:digest', '@daily', 1, NULL),
    (3, 'reminder: order jars', '', 1, '2027-06-01T09:00:00Z');

CREATE TABLE notifications (id INTEGER PRIMARY KEY, type TEXT NOT NULL, title TEXT NOT NULL, body TEXT, source TEXT, action_url TEXT, priority TEXT, metadata TEXT,
    is_read INTEGER, is_dismissed INTEGER, schedule_id INTEGER, snoozed_until TEXT, expires_at TEXT, created_at TEXT, updated_at TEXT);
INSERT INTO notifications (id, type, title, priority, metadata, schedule_id, created_at) VALUES (5, 'reminder', 'Weigh the hives', 'high', '{"cut', 1, '2026-05-04 09:00:00');

CREATE TABLE contacts (id INTEGER PRIMARY KEY, crow_id TEXT NOT NULL, display_name TEXT, ed25519_pubkey TEXT NOT NULL, secp256k1_pubkey TEXT NOT NULL,
    contact_type TEXT, request_status TEXT, is_blocked INTEGER, verified INTEGER, is_bot INTEGER, email TEXT, phone TEXT, notes TEXT, origin TEXT, created_at TEXT);
INSERT INTO contacts (id, crow_id, display_name, ed25519_pubkey, secp256k1_pubkey, contact_type, request_status, is_blocked, phone) VALUES
    (3, '@CROW_ID@', 'Märta', '@ED25519@', '@SECP256K1@', 'crow', NULL, 0, NULL),
    (4, 'manual:1', 'The bee inspector', '', '', 'manual', NULL, 0, '555 0100'),
    (5, 'req:79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798', NULL, '', '', 'crow', 'pending', 1, NULL);
CREATE TABLE messages (id INTEGER PRIMARY KEY, contact_id INTEGER NOT NULL, content TEXT NOT NULL, direction TEXT NOT NULL, nostr_event_id TEXT, thread_id TEXT,
    delivery_status TEXT, attachments TEXT, is_read INTEGER, created_at TEXT);
INSERT INTO messages (id, contact_id, content, direction, delivery_status, attachments, is_read, created_at) VALUES
    (1, 3, 'Did they swarm?', 'received', NULL, '[{"s3_key":"1-swarm.txt","name":"swarm.txt"}]', 0, '2026-05-20 12:00:00'),
    (2, 3, 'Not yet', 'sent', 'pending', '[oops', 1, '2026-05-20 12:05:00'), (3, 99, 'From nobody', 'received', NULL, NULL, 1, NULL);
CREATE TABLE contact_groups (id INTEGER PRIMARY KEY, name TEXT NOT NULL, color TEXT, sort_order INTEGER, created_at TEXT);
INSERT INTO contact_groups (id, name) VALUES (1, 'Keepers');
CREATE TABLE contact_group_members (id INTEGER PRIMARY KEY, group_id INTEGER, contact_id INTEGER);
INSERT INTO contact_group_members VALUES (1, 1, 3), (2, 1, 4);
CREATE TABLE shared_items (id INTEGER PRIMARY KEY, contact_id INTEGER NOT NULL, share_type TEXT NOT NULL, item_id INTEGER NOT NULL, direction TEXT NOT NULL);
INSERT INTO shared_items VALUES (1, 3, 'memory', 1, 'sent');

CREATE TABLE project_spaces (id INTEGER PRIMARY KEY, uuid TEXT, name TEXT NOT NULL, slug TEXT NOT NULL, description TEXT, tags TEXT, type TEXT NOT NULL, status TEXT NOT NULL,
    archived_at TEXT, owner_contact_id INTEGER, workspace_dir TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL);
INSERT INTO project_spaces (id, uuid, name, slug, type, status, archived_at, created_at, updated_at) VALUES
    (2, '0123456789abcdef0123456789abcdef', 'Apiary', 'apiary-2', 'research', 'active', NULL, '2026-02-01 00:00:00', '2026-02-02 00:00:00'),
    (3, '1123456789abcdef0123456789abcdef', 'Mead', 'mead-3', 'general', 'active', '2026-04-01 00:00:00', '2026-02-01 00:00:00', '2026-02-02 00:00:00');
CREATE TABLE project_members (id INTEGER PRIMARY KEY, uuid TEXT, project_id INTEGER NOT NULL, contact_id INTEGER, granted_by_contact_id INTEGER, role TEXT NOT NULL,
    capabilities TEXT, mode TEXT, granted_at TEXT NOT NULL, revoked_at TEXT);
INSERT INTO project_members (id, project_id, contact_id, role, capabilities, granted_at) VALUES
    (1, 2, NULL, 'owner', NULL, '2026-02-01 00:00:00'), (2, 2, 3, 'editor', '{"query_backend:1":false,"fly":true}', '2026-02-03 00:00:00'),
    (3, 2, 99, 'owner', NULL, '2026-02-04 00:00:00');
CREATE TABLE project_audit_log (id INTEGER PRIMARY KEY, project_id INTEGER NOT NULL, created_at TEXT NOT NULL, actor_type TEXT NOT NULL, actor_id TEXT,
    action TEXT NOT NULL, target TEXT, payload TEXT);
INSERT INTO project_audit_log VALUES (1, 2, '2026-02-05 00:00:00', 'local', NULL, 'source.add', 'source:1', '{"title":');
CREATE TABLE data_backends (id INTEGER PRIMARY KEY, uuid TEXT, project_id INTEGER NOT NULL, name TEXT NOT NULL, tags TEXT, backend_type TEXT, connection_ref TEXT NOT NULL,
    status TEXT, approved_ref_sha256 TEXT, created_at TEXT, updated_at TEXT);
INSERT INTO data_backends (id, project_id, name, backend_type, connection_ref, status, approved_ref_sha256) VALUES
    (1, 2, 'Weather', 'mcp_server', '{ "args": ["weather"], "command": "echo", "cwd": "/srv", "env": {"WEATHER_KEY": "secret-of-a-backend"} }', 'connected', 'ab'),
    (2, 2, 'Weights', 'sqlite', '{"path":"/home/keeper/.crow/data/datasets/weights.db"}', 'connected', NULL),
    (3, 2, 'Broken', 'mcp_server', '{"command":', 'error', NULL);
CREATE TABLE research_sources (id INTEGER PRIMARY KEY, uuid TEXT, title TEXT NOT NULL, source_type TEXT NOT NULL, project_id INTEGER, backend_id INTEGER, url TEXT, authors TEXT,
    doi TEXT, publication_date TEXT, abstract TEXT, citation_apa TEXT NOT NULL, retrieval_date TEXT, verified INTEGER, relevance_score INTEGER, created_at TEXT,
    fetched_at TEXT, fetched_text TEXT, final_url TEXT);
INSERT INTO research_sources (id, title, source_type, project_id, backend_id, authors, doi, publication_date, citation_apa, verified, relevance_score, fetched_text) VALUES
    (1, 'Winter clusters', 'academic_paper', 2, 1, 'Ines Roe', 'https://doi.org/10.1000/hive', '2019-03', 'Roe, I. (2019). Winter clusters.', 1, 8, 'They shiver.'),
    (2, 'A talk on wax', 'lecture', 2, 3, NULL, 'none', 'some time in the sixties', 'A talk on wax.', 0, 0, NULL),
    (3, 'Winter clusters, again', 'academic_paper', 2, NULL, 'Ines Roe', '10.1000/hive', '2019', 'Roe (2019).', 0, 5, NULL);
CREATE TABLE research_notes (id INTEGER PRIMARY KEY, uuid TEXT, content TEXT NOT NULL, title TEXT, tags TEXT, note_type TEXT, project_id INTEGER, source_id INTEGER,
    created_at TEXT, updated_at TEXT, provenance TEXT, locator TEXT, withdrawn_at TEXT);
INSERT INTO research_notes (id, content, note_type, project_id, source_id, locator, withdrawn_at) VALUES
    (1, 'They shiver.', 'quote', 2, 1, 'p. 4', NULL), (2, 'Wax melts at 40 degrees', NULL, NULL, 55, NULL, '2026-10-01 00:00:00');

CREATE TABLE blog_posts (id INTEGER PRIMARY KEY, slug TEXT NOT NULL, title TEXT NOT NULL, content TEXT NOT NULL, excerpt TEXT, author TEXT, tags TEXT, status TEXT, visibility TEXT,
    cover_image_key TEXT, published_at TEXT, created_at TEXT, updated_at TEXT);
INSERT INTO blog_posts (id, slug, title, content, tags, status, visibility, published_at) VALUES
    (1, 'first-honey', 'First honey', 'Twelve jars.', NULL, 'published', 'public', '2026-07-01T10:00:00Z'),
    (2, 'losses', 'Losses', 'Two colonies.', NULL, 'published', NULL, '2026-07-02 10:00:00'),
    (3, 'hum', 'Hum', '[G]Hum along', 'songbook', 'published', 'peers', NULL);
CREATE TABLE songbook_setlists (id INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT, visibility TEXT, created_at TEXT, updated_at TEXT);
INSERT INTO songbook_setlists (id, name) VALUES (1, 'Harvest supper');
CREATE TABLE songbook_setlist_items (id INTEGER PRIMARY KEY, setlist_id INTEGER, post_id INTEGER, position INTEGER, key_override TEXT, notes TEXT);
INSERT INTO songbook_setlist_items VALUES (1, 1, 3, 0, 'A', NULL);
CREATE TABLE blog_comments (id INTEGER PRIMARY KEY, post_id INTEGER, content TEXT);
INSERT INTO blog_comments VALUES (1, 1, 'Well done'), (2, 1, 'Save me one');

CREATE TABLE storage_files (id INTEGER PRIMARY KEY, uuid TEXT, s3_key TEXT NOT NULL, bucket TEXT, original_name TEXT NOT NULL, mime_type TEXT, size_bytes INTEGER,
    reference_type TEXT, reference_id INTEGER, project_id INTEGER, created_at TEXT);
INSERT INTO storage_files (id, s3_key, original_name, mime_type, size_bytes, reference_type, reference_id, project_id) VALUES
    (1, '1-swarm.txt', 'swarm.txt', 'text/plain', 0, 'research_source', 1, 2), (2, '2-never-sent.png', 'never-sent.png', NULL, 0, NULL, NULL, NULL);

CREATE TABLE consulting_pipeline (tea_id TEXT PRIMARY KEY, name TEXT NOT NULL, esc_region INTEGER, total_students INTEGER, has_capstone_analysis INTEGER NOT NULL,
    stage TEXT NOT NULL, notes TEXT, created_at TEXT);
INSERT INTO consulting_pipeline VALUES ('007901', 'Clover Hill', 4, 310.4, 1, 'contacted', 'Wants a hive', '2026-01-05 00:00:00');

CREATE TABLE dashboard_settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO dashboard_settings VALUES ('blog_title', 'An older title'), ('blog_theme_serif', 'false'), ('blog_api_key', 'secret-of-a-blog'),
    ('notification_prefs', '{"types_enabled":["reminder"]}'), ('password_hash', 'secret-of-the-owner');
CREATE TABLE dashboard_settings_overrides (key TEXT, instance_id TEXT, value TEXT NOT NULL, PRIMARY KEY (key, instance_id));
INSERT INTO dashboard_settings_overrides VALUES ('blog_title', 'shed', 'Hive notes'), ('blog_title', 'attic', 'Another machine'),
    ('mcp_local_token_hash', 'shed', '@TOKEN_HASH@'), ('mcp_local_token_hash', 'attic', '0000000000000000000000000000000000000000000000000000000000000000');
CREATE TABLE oauth_clients (client_id TEXT PRIMARY KEY, metadata TEXT);
INSERT INTO oauth_clients VALUES ('app', 'secret-of-a-client');
CREATE TABLE oauth_tokens (token TEXT PRIMARY KEY, client_id TEXT);
INSERT INTO oauth_tokens VALUES ('secret-of-a-token', 'app');
