// Package store opens a grid's database and runs its transactions. Each domain package keeps its
// own queries, written with $1 placeholders and the types TEXT, BIGINT, DOUBLE PRECISION, BOOLEAN
// and BYTEA, so that they serve SQLite and PostgreSQL alike.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
)

const maxReaders = 4

// A Querier runs SQL, in a transaction.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	Annex() Annex
}

// DB is the database of one grid. It is safe for concurrent use, by other processes too.
type DB struct {
	readers     *sql.DB
	writer      *sql.DB // one connection, so that writers queue here and not on the database's lock
	shared      bool    // PostgreSQL, which other machines may use
	queueJumper *sql.DB // nil unless shared
	lines       *lines  // likewise
	abandoned   atomic.Bool
	annex       Annex
	fence       atomic.Pointer[Fence]
	failures    atomic.Uint64
}

// Close waits for running queries and closes the database.
func (db *DB) Close() error {
	err := errors.Join(db.readers.Close(), db.writer.Close())
	if db.shared {
		db.abandoned.Store(true)
		err = errors.Join(err, db.queueJumper.Close())
	}
	return err
}

// Failures counts the transactions that the database itself failed, as on a full disk.
func (db *DB) Failures() uint64 { return db.failures.Load() }

// Shared reports whether other machines may use the database.
func (db *DB) Shared() bool { return db.shared }

// Size is the bytes that the database takes on its disk.
func (db *DB) Size(ctx context.Context) (int64, error) {
	query := "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
	if db.shared {
		query = "SELECT sum(pg_total_relation_size(oid))::BIGINT FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::REGNAMESPACE"
	}
	return GetOne[int64](ctx, db, query)
}
