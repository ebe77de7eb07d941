-- +goose Up
-- What people have taken back from scripts. A seal from before then no longer proves those permissions.
CREATE TABLE script_revocations (
    granter_id  TEXT NOT NULL,
    owner_id    TEXT NOT NULL,
    source_id   TEXT NOT NULL,   -- the script's asset
    permissions BIGINT NOT NULL,
    revoked_at  BIGINT NOT NULL, -- microseconds since 1970
    PRIMARY KEY (granter_id, owner_id, source_id, permissions)
);
