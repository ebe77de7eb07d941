-- +goose Up
-- The viewers' sessions, here or abroad, that an account had when its password last changed.
CREATE TABLE stale_sessions (
    session_id TEXT PRIMARY KEY,
    agent_id   TEXT NOT NULL
);
CREATE INDEX stale_sessions_by_agent ON stale_sessions (agent_id);
