package store

import "context"

// Pairs maps the first column of each result of a query to its second.
func Pairs[K comparable, V any](ctx context.Context, q Querier, query string, args ...any) (map[K]V, error) {
	pairs := map[K]V{}
	return pairs, Each(ctx, q, func(row Row) error {
		var key K
		var value V
		err := row.Scan(&key, &value)
		pairs[key] = value
		return err
	}, query, args...)
}

// GetPairs is Pairs in a Read of its own.
func GetPairs[K comparable, V any](ctx context.Context, db *DB, query string, args ...any) (map[K]V, error) {
	return Get(ctx, db, func(q Querier) (map[K]V, error) { return Pairs[K, V](ctx, q, query, args...) })
}
