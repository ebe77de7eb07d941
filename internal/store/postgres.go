package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	connectLimit = 10 * time.Second
	// stallLimit is how long a machine that hangs in a write holds up the others.
	stallLimit = "5s"
	// doubtInterval is how often the database is asked about a commit that it did not answer.
	doubtInterval = 200 * time.Millisecond
	// neverBegun is PostgreSQL's code for a transaction that it has not heard of, as after a failover.
	neverBegun = "22023"
)

// OpenPostgres connects to a database that several machines may share, and applies the migrations
// that are due. Its errors never hold the address's password.
func OpenPostgres(ctx context.Context, address string) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the database setting is not an address such as postgres://user:password@host/name")
	}
	// A bare / or # ends the host, so the password's parts would be taken for a port and a name, and shown.
	if u, err := url.Parse(address); err == nil && u.Host != "" && u.User == nil && strings.Contains(u.EscapedPath()+u.Fragment, "@") {
		return nil, errors.New("the database setting has a / or a # before its @: in a password, write those as %2F and %23")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectLimit
	}
	lines := &lines{}
	config.DialFunc = lines.dialing(config.DialFunc)
	db := &DB{
		shared: true, lines: lines,
		writer: postgresPool(config, 1, map[string]string{
			"idle_in_transaction_session_timeout": stallLimit,
			"default_transaction_isolation":       "read committed", // so that a write sees those that it waited for
		}),
		queueJumper: postgresPool(config, 1, nil, stdlib.OptionAfterConnect(lines.noteHeartbeatLine)),
		readers: postgresPool(config, maxReaders, map[string]string{
			"default_transaction_isolation": "repeatable read", "default_transaction_read_only": "on",
		}),
	}
	if err := migratePostgres(ctx, config); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database %s on %s: %w", config.Database, config.Host, err), db.Close())
	}
	return db, nil
}

func postgresPool(config *pgx.ConnConfig, connections int, parameters map[string]string, options ...stdlib.OptionOpenDB) *sql.DB {
	config = config.Copy()
	maps.Copy(config.RuntimeParams, parameters)
	pool := sql.OpenDB(mender{stdlib.GetConnector(*config, options...)})
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool
}

// takeTurn makes the writers of all machines take turns, as SQLite's do, so that what a write reads
// stays true until it commits. Grids in different schemas have different turns.
func takeTurn(ctx context.Context, tx Tx) (transactionID string, err error) {
	return One[string](tx.QueryRowContext(ctx,
		"SELECT pg_current_xact_id()::TEXT FROM pg_advisory_xact_lock(hashtext('skerry'), hashtext(current_schema()))"))
}

// committed asks what became of a commit that got no answer. A caller that took it for failed would
// undo its own half, and so copy or lose whatever it was moving. So it asks for as long as it takes.
func (db *DB) committed(ctx context.Context, transactionID string) bool {
	for ; !db.abandoned.Load(); time.Sleep(doubtInterval) {
		asking, cancel := context.WithTimeout(context.WithoutCancel(ctx), silenceLimit)
		status, err := One[string](db.queueJumper.QueryRowContext(asking, "SELECT pg_xact_status($1::TEXT::XID8)", transactionID))
		cancel()
		if refusal, refused := errors.AsType[*pgconn.PgError](err); refused && refusal.Code == neverBegun {
			return false
		} else if err == nil && status != "in progress" {
			return status == "committed"
		}
	}
	return false
}

var errAbandoned = errors.New("the database did not answer in time")

// Abandon fails all work on a shared database, now and later, so that a server can stop without it.
func (db *DB) Abandon() {
	if db.shared {
		db.abandoned.Store(true)
		db.lines.hangUpOnSilent(0)
	}
}

// OutOfTurn runs one statement on a shared database without waiting for a long write, and past the
// fence. It returns how many rows that changed.
func (db *DB) OutOfTurn(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	result, err := db.queueJumper.ExecContext(ctx, statement, args...)
	if err != nil {
		if !errors.Is(ctx.Err(), context.Canceled) {
			db.failures.Add(1)
		}
		return 0, err
	}
	return result.RowsAffected()
}

// keepAssetsAsTheyAre stops PostgreSQL from trying to compress what is compressed already, which
// doubles the time of an upload. It is no migration, since SQLite has no such setting. While the
// table is in use, as by a backup, it is left for a later start.
const keepAssetsAsTheyAre = `DO $$ BEGIN
	IF (SELECT attstorage <> 'e' FROM pg_attribute WHERE attrelid = 'asset_blobs'::REGCLASS AND attname = 'data') THEN
		LOCK TABLE asset_blobs NOWAIT;
		ALTER TABLE asset_blobs ALTER data SET STORAGE EXTERNAL;
	END IF;
EXCEPTION WHEN lock_not_available THEN NULL;
END $$`

// migratePostgres holds the writers' turn on one connection, and migrates on another.
func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	pool := postgresPool(config, 2, nil)
	db := &DB{writer: pool}
	err := db.Write(ctx, func(tx Tx) error {
		if _, err := takeTurn(ctx, tx); err != nil {
			return err
		}
		if err := migrate(ctx, pool, goose.DialectPostgres); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, keepAssetsAsTheyAre)
		return err
	})
	return errors.Join(err, pool.Close())
}
