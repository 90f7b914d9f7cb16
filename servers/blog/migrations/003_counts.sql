CREATE INDEX blog_posts_by_status ON blog_posts (status, created_at);

-- How many posts have each tag, so that no total reads the posts. The tag '' counts them all.
CREATE TABLE blog_counts (
    tag        TEXT NOT NULL,
    status     TEXT NOT NULL,
    visibility TEXT NOT NULL,
    n          INTEGER NOT NULL,
    PRIMARY KEY (tag, status, visibility)
) STRICT, WITHOUT ROWID;

CREATE VIEW blog_public_counts AS SELECT * FROM blog_counts WHERE status = 'published' AND visibility = 'public';

INSERT INTO blog_counts
SELECT '', status, visibility, count(*) FROM blog_posts GROUP BY status, visibility UNION ALL
SELECT tag, status, visibility, count(*) FROM blog_tags CROSS JOIN blog_posts ON id = post_id GROUP BY tag, status, visibility;

CREATE TRIGGER blog_counts_insert AFTER INSERT ON blog_posts BEGIN
    INSERT INTO blog_counts SELECT value, new.status, new.visibility, 1 FROM (SELECT value FROM json_each(new.tag_keys) UNION SELECT '')
    WHERE true ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER blog_counts_update AFTER UPDATE OF tag_keys, status, visibility ON blog_posts
WHEN (old.tag_keys, old.status, old.visibility) != (new.tag_keys, new.status, new.visibility) BEGIN
    INSERT INTO blog_counts SELECT value, new.status, new.visibility, 1 FROM (SELECT value FROM json_each(new.tag_keys) UNION SELECT '')
    WHERE true ON CONFLICT DO UPDATE SET n = n + 1;
    UPDATE blog_counts SET n = n - 1
    WHERE tag IN (SELECT value FROM json_each(old.tag_keys) UNION SELECT '') AND status = old.status AND visibility = old.visibility;
    DELETE FROM blog_counts WHERE tag IN (SELECT value FROM json_each(old.tag_keys)) AND n = 0;
END;

CREATE TRIGGER blog_counts_delete AFTER DELETE ON blog_posts BEGIN
    UPDATE blog_counts SET n = n - 1
    WHERE tag IN (SELECT value FROM json_each(old.tag_keys) UNION SELECT '') AND status = old.status AND visibility = old.visibility;
    DELETE FROM blog_counts WHERE tag IN (SELECT value FROM json_each(old.tag_keys)) AND n = 0;
END;
