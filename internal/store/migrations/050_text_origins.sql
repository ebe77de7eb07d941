-- +goose Up
-- Scripts and notecards that were not written here as things now stand. In a trusted one, which the operator
-- brought in or which is older than this table, a key is enough to read an asset. The others are from other grids.
CREATE TABLE text_origins (
    asset_id TEXT PRIMARY KEY REFERENCES assets ON DELETE CASCADE,
    trusted  BOOLEAN NOT NULL
);
INSERT INTO text_origins (asset_id, trusted) SELECT id, TRUE FROM assets WHERE type IN (7, 10);
