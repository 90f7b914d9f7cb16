-- The letters that wait are those that wait now, and none is taken in twice.
DELETE FROM main.courier_outbox;
INSERT INTO main.courier_outbox SELECT * FROM live.courier_outbox;
DELETE FROM main.courier_contents;
INSERT INTO main.courier_contents SELECT * FROM live.courier_contents;
INSERT OR IGNORE INTO main.courier_seen SELECT * FROM live.courier_seen;

UPDATE main.messages SET state = 'abandoned', reason = 'restored from a backup, and not sent again'
WHERE outgoing AND state IN ('queued', 'failed');
UPDATE main.messages AS old SET state = new.state, reason = new.reason
FROM live.messages AS new WHERE new.uuid = old.uuid AND old.outgoing;

-- A share that was withdrawn stays so, and its next letter is not taken for an old one.
UPDATE main.shares AS old SET turn = new.turn, letter = new.letter, state = new.state, reason = new.reason, revoked = new.revoked
FROM live.shares AS new WHERE new.contact_id = old.contact_id AND new.thread = old.thread AND new.direction = 'sent' AND old.direction = 'sent';

-- A crosspost that waited may have gone out since.
UPDATE main.crossposts SET status = 'cancelled', error = 'restored from a backup, and not sent again' WHERE status IN ('queued', 'ready');
REPLACE INTO main.crossposts SELECT * FROM live.crossposts;

-- What was used up, blocked or revoked stays so.
DELETE FROM main.invites;
INSERT INTO main.invites SELECT * FROM live.invites;
DELETE FROM main.rooms WHERE code NOT IN (SELECT code FROM live.rooms);
UPDATE main.contacts SET blocked = 1 WHERE key IN (SELECT key FROM live.contacts WHERE blocked);
UPDATE main.attestations AS old SET revoked_at = new.revoked_at, reason = new.reason
FROM live.attestations AS new WHERE new.uuid = old.uuid AND new.revoked_at IS NOT NULL;

-- Pairings belong to machine.key, which no backup holds.
DELETE FROM main.instances;
INSERT INTO main.instances SELECT * FROM live.instances;
DELETE FROM main.instance_codes;
INSERT INTO main.instance_codes SELECT * FROM live.instance_codes;
DELETE FROM main.instance_calls;
DELETE FROM main.replica_letters;
INSERT INTO main.replica_letters SELECT * FROM live.replica_letters;
DELETE FROM main.replica_peers WHERE peer NOT IN (SELECT peer FROM live.replica_peers);
INSERT OR IGNORE INTO main.replica_peers (peer) SELECT peer FROM live.replica_peers;
DELETE FROM main.replica_inbox WHERE peer NOT IN (SELECT peer FROM main.replica_peers);
UPDATE main.replica_peers SET check_at = 0;

-- The backup may be of a time when sync was on. If it is on now, its job watches the tables anew.
DROP INDEX IF EXISTS main.replica_memories_keys;
DROP TRIGGER IF EXISTS main.replica_memories_insert;
DROP TRIGGER IF EXISTS main.replica_memories_update;
DROP TRIGGER IF EXISTS main.replica_memories_delete;
DROP TRIGGER IF EXISTS main.replica_memories_read;
DROP INDEX IF EXISTS main.replica_context_sections_keys;
DROP TRIGGER IF EXISTS main.replica_context_sections_insert;
DROP TRIGGER IF EXISTS main.replica_context_sections_update;
DROP TRIGGER IF EXISTS main.replica_context_sections_delete;
