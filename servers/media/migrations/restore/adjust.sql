-- No digest is sent twice: without a record of the last one, the next waits a day and has only newer articles.
UPDATE main.media_digest SET not_before = (SELECT now FROM restore) + 86400000, newest = (SELECT ifnull(max(id), 0) FROM main.media_articles);
REPLACE INTO main.media_digest SELECT * FROM live.media_digest WHERE updated_at IS NOT NULL;
