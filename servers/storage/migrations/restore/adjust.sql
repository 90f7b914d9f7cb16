-- An upload link works once.
DELETE FROM main.storage_tickets;

-- Another home's links name tokens and contacts by ids that mean others here.
DELETE FROM main.storage_secret WHERE secret NOT IN (SELECT secret FROM live.storage_secret);
