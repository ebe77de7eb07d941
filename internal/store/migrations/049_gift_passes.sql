-- +goose Up
-- Each lets another Skerry leave one gift for a resident who has no friend there.
CREATE TABLE gift_passes (
    recipient_id TEXT NOT NULL,
    gift_id      TEXT NOT NULL,
    giver_id     TEXT NOT NULL,
    grid         TEXT NOT NULL,
    address      TEXT NOT NULL,
    expires_at   BIGINT NOT NULL, -- seconds since 1970
    PRIMARY KEY (recipient_id, gift_id)
);
CREATE INDEX gift_passes_by_address ON gift_passes (address, expires_at);
CREATE INDEX gift_passes_by_age ON gift_passes (expires_at);
