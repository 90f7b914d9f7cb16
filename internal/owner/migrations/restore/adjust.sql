-- Sign-in stays as it is now, so that no old password, session or spent code comes back.
DELETE FROM main.crow_owner;
INSERT INTO main.crow_owner SELECT * FROM live.crow_owner;
DELETE FROM main.crow_owner_secrets;
INSERT INTO main.crow_owner_secrets SELECT * FROM live.crow_owner_secrets;
