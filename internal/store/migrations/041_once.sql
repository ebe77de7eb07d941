-- +goose Up
-- Seconds since 1970, or 0: the letter's grid may have it already, so until then it goes nowhere else.
ALTER TABLE letters ADD COLUMN doubt_until BIGINT NOT NULL DEFAULT 0;

-- The newest messages and calls that other grids have numbered, so that a repeat is known.
CREATE TABLE serials (
    id       TEXT PRIMARY KEY,
    origin   TEXT NOT NULL,
    begun_at BIGINT NOT NULL, -- nanoseconds since 1970
    done     BOOLEAN NOT NULL
);
CREATE INDEX serials_by_origin ON serials (origin, begun_at);

-- The last word about each friend that a traveller's viewer has missed.
CREATE TABLE missed_notices (
    recipient_id TEXT NOT NULL,
    friend_id    TEXT NOT NULL,
    topic        TEXT NOT NULL,
    session_id   TEXT NOT NULL,   -- a later login has a fresh list
    noted_at     BIGINT NOT NULL, -- nanoseconds since 1970
    message      BIGINT NOT NULL,
    body         BYTEA NOT NULL,
    PRIMARY KEY (recipient_id, friend_id, topic)
);
