package faults_test

import (
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

// killAtEachWrite starts servers on a folder, and kills each a moment after it first writes, until
// one has got as far as the given format. It returns the formats that the others left.
func killAtEachWrite(t *testing.T, dir string, latest int) (left []int) {
	hold, err := grid.Lock(dir) // so that one which has migrated cannot go on to serve, and change rows
	verify.OK(t, err)
	defer hold.Close()
	for patience := time.Duration(0); ; patience += patience/4 + 200*time.Microsecond {
		server := servertest.Launch(t, dir)
		for ctx := e2e.Context(t); ctx.Err() == nil; time.Sleep(100 * time.Microsecond) {
			if log, absent := os.Stat(filepath.Join(dir, store.FileName+"-wal")); absent == nil && log.Size() > 0 {
				break
			}
		}
		time.Sleep(patience)
		server.Kill()
		format := formatOf(t, dir)
		if format == latest {
			return slices.Compact(left)
		} else if left = append(left, format); server.Log() != "" {
			t.Fatal("a server could not carry on from the formats", left)
		}
	}
}

// formatOf also has SQLite empty its log.
func formatOf(t *testing.T, dir string) (format int) {
	db, err := sql.Open("sqlite", filepath.Join(dir, store.FileName))
	verify.OK(t, err)
	defer db.Close()
	_ = db.QueryRow("SELECT max(version_id) FROM goose_db_version").Scan(&format) // the first kills leave no such table
	return format
}

func TestAKillDuringAMigrationLosesNothing(t *testing.T) {
	t.Parallel()
	fresh := e2e.Start(t, inDataFolder)
	fresh.Stop()
	latest := formatOf(t, fresh.Dir)
	stored, err := filepath.Glob("../scripts/testdata/stored/*.db.zst")
	if len(stored) == 0 {
		t.Fatal("no grid is stored", err)
	}

	t.Run("of a new grid", func(t *testing.T) {
		g := e2e.Start(t, inDataFolder)
		g.Stop()
		g.Dir = t.TempDir()
		t.Log("the kills left the formats", killAtEachWrite(t, g.Dir, latest))
		g.Restart()
		g.PassesCheck()
		g.Join("Ann Ash")
	})
	for _, file := range stored {
		if formatOf(t, storetest.Unpack(t, file)) == latest {
			continue // it has no migration to be killed in
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			g := e2e.Start(t, inDataFolder)
			g.Stop()
			g.Dir = storetest.Unpack(t, file)
			t.Log("the kills left the formats", killAtEachWrite(t, g.Dir, latest))
			if got, want := census(t, g.Dir), census(t, storetest.Unpack(t, file)); !maps.Equal(got, want) {
				t.Errorf("the tables have the rows\n%v, but without kills\n%v", got, want)
			}
			g.Restart()
			g.PassesCheck()
			u := g.Login(g.Admin)
			u.Eventually("the stored prims are seen", func() bool { return len(u.Region().Prims()) == 3 })
		})
	}
}

// census counts the rows of each table.
func census(t *testing.T, dir string) map[string]int {
	db, err := store.Open(t.Context(), dir)
	verify.OK(t, err)
	defer db.Close()
	tables, err := store.Tables()
	verify.OK(t, err)
	rows := map[string]int{}
	for _, table := range tables {
		verify.OK(t, db.Read(t.Context(), func(q store.Querier) (err error) {
			rows[table.Name], err = store.One[int](q.QueryRowContext(t.Context(), "SELECT count(*) FROM "+table.Name))
			return err
		}))
	}
	return rows
}

func TestAKillWithinAStepOfAMigrationOnPostgresLosesNothing(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	p := startProxy(t, database)
	for _, statement := range []string{"INSERT INTO goose_db_version", "CREATE TABLE presence", "CREATE TABLE asset_quarantine", "INSERT INTO goose_db_version"} {
		reached, killed := make(chan struct{}), make(chan struct{})
		p.upon(statement, func(c *pipe, data []byte) error {
			close(reached)
			<-killed
			_, err := c.far.Write(data)
			return err
		})
		server := servertest.Launch(t, t.TempDir(), "SKERRY_DATABASE="+p.address)
		select {
		case <-reached:
		case <-e2e.Context(t).Done():
			t.Fatal("no server came to", statement)
		}
		server.Kill()
		close(killed)
	}
	g := e2e.Start(t, func(c *config.Config) { c.Database = database })
	g.PassesCheck()
	g.Join("Ann Ash")
}
