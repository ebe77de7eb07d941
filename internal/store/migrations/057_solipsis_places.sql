-- +goose Up
-- The regions of other grids that the shared map has lately shown.
CREATE TABLE solipsis_places (
    gatekeeper TEXT NOT NULL,
    name       TEXT NOT NULL,
    x          BIGINT NOT NULL,
    y          BIGINT NOT NULL,
    size       BIGINT NOT NULL,
    serial     BIGINT NOT NULL, -- of two at one place, the lower is shown
    shown      BIGINT NOT NULL, -- when it last was, in Unix seconds
    PRIMARY KEY (gatekeeper, name, x, y, size)
);
CREATE INDEX solipsis_places_by_serial ON solipsis_places (serial);
