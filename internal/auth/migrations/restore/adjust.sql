-- Access stays as it is now, so that a revoked token does not come back.
DELETE FROM main.tokens;
INSERT INTO main.tokens SELECT * FROM live.tokens;
DELETE FROM main.token_secrets;
INSERT INTO main.token_secrets SELECT * FROM live.token_secrets;
DELETE FROM main.oauth_clients;
INSERT INTO main.oauth_clients SELECT * FROM live.oauth_clients;
DELETE FROM main.oauth_requests;
INSERT INTO main.oauth_requests SELECT * FROM live.oauth_requests;
