package store

import (
	"context"
	"encoding/json"
)

// A Row is one result of a query.
type Row interface {
	Scan(columns ...any) error
}

// One scans a row that has one column.
func One[T any](row Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// JSON scans a row whose one column is JSON.
func JSON[T any](row Row) (value T, err error) {
	text, err := One[[]byte](row)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}

// Each gives use every result of a query in turn. Use must not query the same transaction.
func Each(ctx context.Context, q Querier, use func(Row) error, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err reports what Close would
	for rows.Next() {
		if err := use(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// All returns every result of a query, each read by scan.
func All[T any](ctx context.Context, q Querier, scan func(Row) (T, error), query string, args ...any) (results []T, err error) {
	err = Each(ctx, q, func(row Row) error {
		result, err := scan(row)
		results = append(results, result)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return results, nil
}

// GetAll is All in a Read of its own.
func GetAll[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	return Get(ctx, db, func(q Querier) ([]T, error) { return All(ctx, q, scan, query, args...) })
}

// GetOne runs a query for one column of one row, in a Read of its own.
func GetOne[T any](ctx context.Context, db *DB, query string, args ...any) (T, error) {
	return Get(ctx, db, func(q Querier) (T, error) { return One[T](q.QueryRowContext(ctx, query, args...)) })
}
