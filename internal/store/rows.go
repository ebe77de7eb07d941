package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// A Row is one result of a query.
type Row interface {
	Scan(columns ...any) error
}

// A rowSource is a Querier, or a pool of connections.
type rowSource interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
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
func Each(ctx context.Context, q rowSource, use func(Row) error, query string, args ...any) error {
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
func All[T any](ctx context.Context, q rowSource, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	return gather(scan, func(use func(Row) error) error { return Each(ctx, q, use, query, args...) })
}

// GetAll is All for a query by itself. That is consistent without a transaction, which would cost
// PostgreSQL two more round trips.
func GetAll[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	return gather(scan, func(use func(Row) error) error { return db.each(ctx, use, query, args...) })
}

func gather[T any](scan func(Row) (T, error), each func(use func(Row) error) error) (results []T, err error) {
	err = each(func(row Row) error {
		result, err := scan(row)
		results = append(results, result)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (db *DB) each(ctx context.Context, use func(Row) error, query string, args ...any) error {
	return db.watch(ctx, func() (ofWork bool, err error) {
		err = Each(ctx, db.readers, func(row Row) error {
			ofWork = true // any error before this is the database's
			return use(row)
		}, query, args...)
		return ofWork, err
	})
}

// GetRow is GetAll for one row. It returns sql.ErrNoRows if there is none.
func GetRow[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) (result T, err error) {
	err = db.watch(ctx, func() (ofWork bool, err error) {
		row := db.readers.QueryRowContext(ctx, query, args...)
		result, err = scan(row)
		return row.Err() == nil, err
	})
	return result, err
}

// GetOne is GetRow for one column.
func GetOne[T any](ctx context.Context, db *DB, query string, args ...any) (T, error) {
	return GetRow(ctx, db, One[T], query, args...)
}
