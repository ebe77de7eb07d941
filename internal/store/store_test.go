package store_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func execute(t *testing.T, db *store.DB, query string) error {
	return db.Write(t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(t.Context(), query)
		return err
	})
}

func TestRefusedWriteLeavesNothing(t *testing.T) {
	db, refusal := storetest.Open(t), errors.New("changed my mind")
	if err := execute(t, db, "CREATE TABLE jottings (body TEXT)"); err != nil {
		t.Fatal(err)
	}
	err := db.Write(t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(t.Context(), "INSERT INTO jottings VALUES ($1)", "draft")
		return errors.Join(err, refusal)
	})
	if !errors.Is(err, refusal) {
		t.Fatalf("Write = %v, want the refusal", err)
	}
	count, err := store.Get(t.Context(), db, func(q store.Querier) (n int, err error) {
		err = q.QueryRowContext(t.Context(), "SELECT count(*) FROM jottings").Scan(&n)
		return n, err
	})
	if err != nil || count != 0 || db.Failures() != 0 {
		t.Errorf("%d rows, %d failures, error %v; want none of each", count, db.Failures(), err)
	}
}

func TestAnyTextIsStoredFoundAndCopied(t *testing.T) {
	type named string
	const odd = "a\x00b\xffc"
	ctx, db := t.Context(), storetest.Open(t)
	old := verify.Must(store.Open(ctx, t.TempDir()))(t)
	defer old.Close()
	verify.OK(t, old.Exec(ctx, "INSERT INTO introductions (service_key, session_id, expires_at) VALUES ($1, '', 7)", odd))
	verify.OK(t, store.Copy(ctx, old, db))
	verify.OK(t, db.Exec(ctx, "UPDATE introductions SET session_id = $1", odd))
	found := verify.Must(store.GetOne[int](ctx, db, "SELECT expires_at FROM introductions WHERE service_key = $1 AND session_id = $2", odd, named(odd)))(t)
	verify.Equal(t, "the row", found, 7)
	if text := verify.Must(store.GetOne[string](ctx, db, "SELECT service_key FROM introductions"))(t); text != odd && text != "a\uFFFDb\uFFFDc" {
		t.Errorf("it reads %q", text)
	}
}

func TestDatabaseErrorsAreCounted(t *testing.T) {
	db := storetest.Open(t)
	if err := execute(t, db, "DELETE FROM no_such_table"); err == nil || db.Failures() != 1 {
		t.Errorf("error %v and %d failures, want one of each", err, db.Failures())
	}
	if _, err := store.GetOne[int](t.Context(), db, "SELECT 1 WHERE FALSE"); !errors.Is(err, sql.ErrNoRows) || db.Failures() != 1 {
		t.Errorf("error %v and %d failures after a query with no result", err, db.Failures())
	}
	if _, err := store.GetAll(t.Context(), db, store.One[int], "SELECT 1 FROM no_such_table"); err == nil || db.Failures() != 2 {
		t.Errorf("error %v and %d failures after a failed query", err, db.Failures())
	}
	_ = db.Close() // not every way of losing a database gives an error of its own kind
	_, errOne := store.GetOne[int](t.Context(), db, "SELECT 1")
	_, errAll := store.GetAll(t.Context(), db, store.One[int], "SELECT 1")
	if errOne == nil || errAll == nil || !db.Shared() && db.Failures() != 4 {
		t.Errorf("errors %v and %v, and %d failures, with the database gone", errOne, errAll, db.Failures())
	}
}

func TestFolderWithOddNameOpensFromSeveralCommandsAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my grid #1 100%")
	var commands errgroup.Group
	for range 4 {
		commands.Go(func() error {
			db, err := store.Open(t.Context(), dir)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	if err := commands.Wait(); err != nil {
		t.Fatal(err)
	}
	if file, err := os.Stat(filepath.Join(dir, "skerry.db")); err != nil || file.Size() == 0 {
		t.Errorf("the database is not in its folder: %v", err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	err = execute(t, db, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "newer Skerry") {
		t.Errorf("Open = %v, want a refusal that names the cause", err)
	}
}

func TestUnwritableFolderIsNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), file); err == nil || !strings.Contains(err.Error(), file+" is not writable") {
		t.Errorf("Open = %v, want a refusal that names the folder", err)
	}
}

func TestAWriteThatIsGivenUpOnDuringItsCommitTellsTheTruth(t *testing.T) {
	storetest.Postgres(t)
	db := storetest.Open(t)
	if err := execute(t, db, `CREATE TABLE jottings (body TEXT);
		CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN PERFORM pg_sleep(1); RETURN NULL; EXCEPTION WHEN query_canceled THEN RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER slow_commit AFTER INSERT ON jottings INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION linger()`); err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	writeErr := db.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO jottings VALUES ('draft')")
		time.AfterFunc(300*time.Millisecond, giveUp)
		return err
	})
	var stored bool
	err := db.Write(t.Context(), func(tx store.Tx) error { // which waits for the first to end
		return tx.QueryRowContext(t.Context(), "SELECT EXISTS (SELECT 1 FROM jottings)").Scan(&stored)
	})
	if err != nil || stored != (writeErr == nil) {
		t.Errorf("the write gave %v, and is stored: %v, %v", writeErr, stored, err)
	}
}

func TestPostgresStopsPackingAssetsWithoutWaitingForABackup(t *testing.T) {
	address := storetest.Postgres(t)
	start := func() (db *store.DB, storage string) {
		db, err := store.OpenPostgres(t.Context(), address)
		verify.OK(t, err)
		t.Cleanup(func() { verify.OK(t, db.Close()) })
		storage, err = store.GetOne[string](t.Context(), db, `SELECT attstorage::TEXT FROM pg_attribute WHERE attrelid = 'asset_blobs'::REGCLASS AND attname = 'data'`)
		verify.OK(t, err)
		return db, storage
	}
	db, _ := start()
	verify.OK(t, execute(t, db, "ALTER TABLE asset_blobs ALTER data SET STORAGE EXTENDED"))
	verify.OK(t, db.Read(t.Context(), func(q store.Querier) error {
		_, err := q.ExecContext(t.Context(), "SELECT count(*) FROM asset_blobs")
		_, storage := start()
		verify.Equal(t, "storage during a backup", storage, "x")
		return err
	}))
	_, storage := start()
	verify.Equal(t, "storage after it", storage, "e")
}
