-- +goose Up
-- The items and folders that a visited grid has put in its visitor's trash, and may take out again.
CREATE TABLE visit_discards (
    visit_key TEXT NOT NULL REFERENCES visits ON DELETE CASCADE,
    entry_id  TEXT NOT NULL,
    PRIMARY KEY (visit_key, entry_id)
);
