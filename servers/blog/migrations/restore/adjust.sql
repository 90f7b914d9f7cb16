-- A restore publishes nothing. A post that has been withdrawn since stays as
-- hidden as it is now, and one that has been deleted comes back as a draft. A
-- post is new to this Crow, and stays as it is, if its id was never given here
-- or was given to another.
CREATE TEMP TABLE withdrawn_posts AS
SELECT old.id, ifnull(new.status, 'draft') AS status, ifnull(new.visibility, old.visibility) AS visibility
FROM main.blog_posts AS old LEFT JOIN live.blog_posts AS new USING (uuid)
WHERE old.status = 'published' AND old.visibility != 'private' AND iif(new.id IS NULL,
    old.id <= (SELECT seq FROM live.sqlite_sequence WHERE name = 'blog_posts') AND old.id NOT IN (SELECT id FROM live.blog_posts),
    new.status != 'published' OR new.visibility NOT IN (old.visibility, 'public'));

UPDATE main.blog_posts AS post SET status = hidden.status, visibility = hidden.visibility, updated_at = max(now, post.updated_at + 1)
FROM withdrawn_posts AS hidden, restore WHERE hidden.id = post.id;

INSERT INTO temp.notes
SELECT 'These posts are published in the backup, but were not just before the restore, and stay hidden: ' || group_concat('#' || id, ', ') || '.'
FROM withdrawn_posts HAVING count(*) > 0;

-- Likewise a setlist.
UPDATE main.blog_setlists AS old SET visibility = ifnull((SELECT visibility FROM live.blog_setlists WHERE uuid = old.uuid), 'private')
WHERE visibility != 'private' AND NOT EXISTS (SELECT 1 FROM live.blog_setlists WHERE uuid = old.uuid AND visibility = 'public') AND (
    uuid IN (SELECT uuid FROM live.blog_setlists)
    OR id <= (SELECT seq FROM live.sqlite_sequence WHERE name = 'blog_setlists') AND id NOT IN (SELECT id FROM live.blog_setlists));

-- Past every version under which a running gateway has kept a page.
UPDATE main.blog_version SET version = max(version, (SELECT version FROM live.blog_version), (SELECT now FROM restore)) + 1;
