-- Every running process reads the servers again. Their proofs need nothing:
-- one holds only while its record, which no backup has, is still the same.
UPDATE main.outside_revision SET revision = random() & 0xfffffffffffff | 1;
