package store

import (
	"context"
	"database/sql"
	"errors"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
)

// Tx is the right to write. Functions that take one can be joined into a single commit.
type Tx struct {
	*sql.Tx
	annex Annex
}

// Change runs a statement, and returns how many rows it changed.
func (tx Tx) Change(ctx context.Context, statement string, args ...any) (rows int64, err error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Read runs work on one consistent view of the database. Work must not call Read or Write.
func (db *DB) Read(ctx context.Context, work func(Querier) error) error {
	return db.transact(ctx, db.readers, func(tx Tx) error { return work(tx) })
}

// Write runs work in one transaction, which is on disk when Write returns nil. Writers take
// turns, so work must be short and must not call Read or Write.
func (db *DB) Write(ctx context.Context, work func(Tx) error) error {
	var transactionID string
	var worked bool
	err := db.transact(ctx, db.writer, func(tx Tx) (err error) {
		if db.shared {
			if transactionID, err = takeTurn(ctx, tx); err != nil {
				return err
			}
		}
		if fence := db.fence.Load(); fence != nil {
			if err := (*fence)(ctx, tx); err != nil {
				return err
			}
		}
		err = work(tx)
		worked = err == nil
		return err
	})
	if err != nil && worked && db.shared && db.committed(ctx, transactionID) {
		return nil
	}
	return err
}

// Exec is Write for one statement.
func (db *DB) Exec(ctx context.Context, statement string, args ...any) error {
	return db.Write(ctx, func(tx Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}

// A Fence may refuse a write. It runs in the write's own transaction, once that has its turn.
type Fence func(context.Context, Querier) error

// SetFence puts every later write behind a fence.
func (db *DB) SetFence(fence Fence) { db.fence.Store(&fence) }

// isFailure tells the database's own errors from those of the work.
func isFailure(err error) bool {
	_, inSQLite := errors.AsType[*sqlite.Error](err)
	_, inPostgres := errors.AsType[*pgconn.PgError](err)
	_, inNetwork := errors.AsType[net.Error](err)
	return inSQLite || inPostgres || inNetwork
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, work func(Tx) error) error {
	return db.watch(ctx, func() (ofWork bool, err error) {
		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return false, err
		}
		defer func() { _ = tx.Rollback() }() // does nothing after a commit
		if err := work(Tx{tx, db.annex}); err != nil {
			return true, err
		}
		return false, tx.Commit()
	})
}

// watch counts a use of the database that fails by the database's fault.
func (db *DB) watch(ctx context.Context, use func() (ofWork bool, err error)) error {
	if db.abandoned.Load() {
		return errAbandoned
	}
	ofWork, err := use()
	if err != nil && ctx.Err() == nil && (!ofWork || isFailure(err)) {
		db.failures.Add(1)
	}
	return err
}

// Get is Read for work that has one result.
func Get[T any](ctx context.Context, db *DB, work func(Querier) (T, error)) (result T, err error) {
	err = db.Read(ctx, func(q Querier) (err error) {
		result, err = work(q)
		return err
	})
	return result, err
}

// Put is Write for work that has one result.
func Put[T any](ctx context.Context, db *DB, work func(Tx) (T, error)) (result T, err error) {
	err = db.Write(ctx, func(tx Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}
