-- +goose Up
-- Takes the parcels of estates that lack the flag Public out of searches. The escapes \u go first,
-- since PostgreSQL refuses JSON with some of them.
UPDATE parcel_listings SET in_search = FALSE, on_sale = FALSE WHERE region_id IN (
    SELECT region_id FROM estates WHERE (CAST(json(replace(settings, '\u', '\n')) ->> 'flags' AS BIGINT) & 32768) = 0
);
