-- An upload link works once.
DELETE FROM main.storage_tickets;
