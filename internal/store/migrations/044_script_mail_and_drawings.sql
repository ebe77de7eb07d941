-- +goose Up
-- Mail that waits for a prim's scripts to ask for it.
CREATE TABLE script_mail (
    id       TEXT PRIMARY KEY,
    prim_id  TEXT NOT NULL,
    owner_id TEXT NOT NULL,   -- of the object that sent it
    sender   TEXT NOT NULL,
    subject  BYTEA NOT NULL,
    body     BYTEA NOT NULL,
    sent_at  BIGINT NOT NULL  -- microseconds since 1970
);
CREATE INDEX script_mail_by_prim ON script_mail (prim_id, sent_at);
CREATE INDEX script_mail_by_owner ON script_mail (owner_id);
CREATE INDEX script_mail_by_age ON script_mail (sent_at);

-- Textures that scripts have drawn. Only the newest few of each slot are kept.
CREATE TABLE asset_drawings (
    asset_id TEXT PRIMARY KEY REFERENCES assets ON DELETE CASCADE,
    slot_id  TEXT NOT NULL,   -- stands for a face of a prim
    drawn_at BIGINT NOT NULL  -- microseconds since 1970
);
CREATE INDEX asset_drawings_by_slot ON asset_drawings (slot_id, drawn_at);
