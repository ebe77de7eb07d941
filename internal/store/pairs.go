package store

import "context"

// Pairs maps the first column of each result of a query to its second.
func Pairs[K comparable, V any](ctx context.Context, q Querier, query string, args ...any) (map[K]V, error) {
	pairs := map[K]V{}
	return pairs, Each(ctx, q, pairInto(pairs), query, args...)
}

// GetPairs is Pairs for a query by itself, as GetAll is.
func GetPairs[K comparable, V any](ctx context.Context, db *DB, query string, args ...any) (map[K]V, error) {
	pairs := map[K]V{}
	return pairs, db.each(ctx, pairInto(pairs), query, args...)
}

func pairInto[K comparable, V any](pairs map[K]V) func(Row) error {
	return func(row Row) error {
		var key K
		var value V
		err := row.Scan(&key, &value)
		pairs[key] = value
		return err
	}
}
