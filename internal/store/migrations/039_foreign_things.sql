-- +goose Up
-- What an id means when it comes from abroad, for scripts, notecards and objects. A row with no
-- asset yet keeps the id for its holder.
CREATE TABLE foreign_names (
    holder     TEXT NOT NULL, -- a visitor's id, or the address of a grid that writes to a suitcase
    foreign_id TEXT NOT NULL,
    asset_id   TEXT NOT NULL,
    PRIMARY KEY (holder, foreign_id)
);
CREATE INDEX foreign_names_by_asset ON foreign_names (asset_id);

-- What people of other grids have stored here.
CREATE TABLE quota_assets (
    asset_id  TEXT PRIMARY KEY,
    person_id TEXT NOT NULL, -- the nil id for a gift, whose giver is not known
    grid      TEXT NOT NULL,
    bytes     BIGINT NOT NULL
);
CREATE TABLE quota_totals (
    scope TEXT NOT NULL, -- 'visitor', 'grid' or 'all'
    name  TEXT NOT NULL, -- an id, an address, or empty
    bytes BIGINT NOT NULL,
    PRIMARY KEY (scope, name)
);
CREATE TABLE quota_limits (
    scope TEXT PRIMARY KEY,
    bytes BIGINT NOT NULL
);

-- Items that cannot be copied, which a visited grid has used up or changed.
CREATE TABLE forfeits (
    id       TEXT PRIMARY KEY,
    owner_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    grid     TEXT NOT NULL,
    taken_at BIGINT NOT NULL, -- seconds since 1970
    item     TEXT NOT NULL    -- JSON
);
CREATE INDEX forfeits_by_owner ON forfeits (owner_id);

-- The region that a hop was made to.
ALTER TABLE visits ADD COLUMN region_id TEXT NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000';
ALTER TABLE visits ADD COLUMN region_url TEXT NOT NULL DEFAULT '';
