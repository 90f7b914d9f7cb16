-- What earlier imports brought in, so that a later one neither repeats it nor
-- brings back what the owner has deleted. It holds no text.
CREATE TABLE imported (
    key    INTEGER PRIMARY KEY, -- a hash of the table and of what the source calls the item
    item   INTEGER NOT NULL,
    digest INTEGER NOT NULL     -- of the item as it came in
) STRICT;
