-- +goose Up
CREATE INDEX serials_by_age ON serials (begun_at);
