-- A confirm token works once.
DELETE FROM main.crow_confirmations;
