package backup_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/system"
	"github.com/skerry-grid/skerry/internal/verify"
)

func open(t testing.TB, settings config.Config) *grid.Grid {
	g, err := grid.OpenWith(t.Context(), t.TempDir(), settings)
	verify.OK(t, err)
	t.Cleanup(func() { verify.OK(t, g.Close()) })
	return g
}

// upload gives the administrator a texture of random bytes.
func upload(t testing.TB, g *grid.Grid, size int) (inventory.Item, []byte) {
	admin, err := g.Accounts.Administrator(t.Context())
	verify.OK(t, err)
	data := make([]byte, size)
	_, _ = rand.Read(data) // never fails
	return inventorytest.Owner{ID: admin.ID, T: t, DB: g.DB}.Add(asset.Texture, data), data
}

// dump returns every row of every table, in order.
func dump(t *testing.T, db *store.DB) (rows []string) {
	tables, err := store.Tables()
	verify.OK(t, err)
	verify.OK(t, db.Read(t.Context(), func(q store.Querier) error {
		for _, table := range tables {
			verify.OK(t, table.Each(t.Context(), q, func(row []any) error {
				rows = append(rows, table.Name+fmt.Sprint(row...))
				return nil
			}))
		}
		return nil
	}))
	return slices.Sorted(slices.Values(rows))
}

func TestEveryColumnHasATypeOfBothDatabases(t *testing.T) {
	tables, err := store.Tables()
	verify.OK(t, err)
	for _, table := range tables {
		for _, c := range table.Columns {
			if !slices.Contains([]string{"TEXT", "BIGINT", "DOUBLE PRECISION", "BOOLEAN", "BYTEA"}, c.Type) {
				t.Errorf("%s.%s is %s, which a backup cannot copy", table.Name, c.Name, c.Type)
			}
		}
	}
}

func TestARestoredGridHasTheSameRows(t *testing.T) {
	g, path := open(t, config.Config{Database: storetest.Address(t)}), filepath.Join(t.TempDir(), "my grid #1.backup")
	upload(t, g, 100_000)
	upload(t, g, 0)
	verify.OK(t, g.DB.Write(t.Context(), func(tx store.Tx) error { // no bytes are not NULL
		_, err := tx.ExecContext(t.Context(), "INSERT INTO script_secret (id, secret) VALUES (2, $1)", []byte{})
		return err
	}))
	verify.OK(t, backup.Write(t.Context(), g.DB, path))
	restored := storetest.Open(t)
	verify.OK(t, backup.Restore(t.Context(), path, restored, t.TempDir()))
	if before, after := dump(t, g.DB), dump(t, restored); len(before) < 20 || !slices.Equal(before, after) {
		t.Errorf("%d rows became %d, or changed", len(before), len(after))
	}
	if err := backup.Restore(t.Context(), path, g.DB, t.TempDir()); !errors.Is(err, store.ErrNotEmpty) {
		t.Errorf("a restore onto a grid gave %v", err)
	}
}

func TestWhatIsNoWholeBackupRestoresNothing(t *testing.T) {
	g, path, into := open(t, config.Config{}), filepath.Join(t.TempDir(), "grid.backup"), storetest.Open(t)
	upload(t, g, 100_000)
	verify.OK(t, backup.Write(t.Context(), g.DB, path))
	whole, err := os.ReadFile(path)
	verify.OK(t, err)
	for name, data := range map[string][]byte{"empty": nil, "text": []byte(strings.Repeat("no backup\n", 500)), "cut short": whole[:len(whole)-5000]} {
		verify.OK(t, os.WriteFile(path, data, 0o600))
		if err := backup.Restore(t.Context(), path, into, t.TempDir()); err == nil || !strings.Contains(err.Error(), "cannot be read as a backup") {
			t.Errorf("%s: %v", name, err)
		}
	}
	if rows := dump(t, into); len(rows) > 0 {
		t.Errorf("%d rows were restored", len(rows))
	}
}

func TestOnlyTheNewestScheduledBackupsAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, shelf := open(t, config.Config{}), &backup.Shelf{Dir: t.TempDir(), Kept: 2}
		verify.OK(t, os.WriteFile(filepath.Join(shelf.Dir, "notes.txt"), nil, 0o600))
		for range 3 {
			verify.OK(t, shelf.Add(t.Context(), g.DB))
			time.Sleep(24 * time.Hour)
		}
		names, err := filepath.Glob(filepath.Join(shelf.Dir, "*"))
		for i := range names {
			names[i] = filepath.Base(names[i])
		}
		if want := []string{"notes.txt", "skerry-2000-01-02-000000.backup", "skerry-2000-01-03-000000.backup"}; err != nil || !slices.Equal(names, want) {
			t.Errorf("the folder has %q, %v", names, err)
		}
	})
}

func TestABackupFromTheFutureDoesNotMakeTheNextAlwaysDue(t *testing.T) {
	g, shelf := open(t, config.Config{}), &backup.Shelf{Dir: t.TempDir(), Kept: 7}
	verify.OK(t, os.WriteFile(filepath.Join(shelf.Dir, "skerry-2200-01-01-000000.backup"), nil, 0o600))
	for _, want := range []bool{false, true} {
		if recent, err := shelf.HasWithin(24 * time.Hour); err != nil || recent != want {
			t.Errorf("there is a recent backup: %v, %v", recent, err)
		}
		verify.OK(t, shelf.Add(t.Context(), g.DB))
	}
}

func TestAFullDiskFailsABackupAndSparesTheLast(t *testing.T) {
	if !storetest.OnSmallDisk(t, 16) {
		return
	}
	dir := t.TempDir()
	g, path := open(t, config.Config{}), filepath.Join(dir, "grid.backup")
	verify.OK(t, backup.Write(t.Context(), g.DB, path))
	upload(t, g, 4<<20)
	empty := leaveFree(t, 2<<20)
	if err := backup.Write(t.Context(), g.DB, path); err == nil || !strings.Contains(err.Error(), "full") && !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a backup that cannot fit gave %v", err)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) != 1 {
		t.Errorf("the disk has %v, %v", left, err)
	}
	empty()
	verify.OK(t, backup.Restore(t.Context(), path, storetest.Open(t), t.TempDir()))
}

// leaveFree fills a small disk up to its last bytes.
func leaveFree(t *testing.T, bytes int64) (empty func()) {
	filler := filepath.Join(t.TempDir(), "filler")
	free, err := system.FreeBytes(filepath.Dir(filler))
	verify.OK(t, err)
	verify.OK(t, os.WriteFile(filler, make([]byte, free-bytes), 0o600))
	return func() { verify.OK(t, os.Remove(filler)) }
}

func TestBackupsOnTheGridsDiskTakeNoMoreThanTheyLeave(t *testing.T) {
	if !storetest.OnSmallDisk(t, 32) {
		return
	}
	synctest.Test(t, func(t *testing.T) {
		g, shelf := open(t, config.Config{}), &backup.Shelf{Dir: t.TempDir(), Kept: 7, Sparing: true}
		upload(t, g, 2<<20)
		size, err := g.DB.Size(t.Context())
		verify.OK(t, err)
		add := func(fits bool, want int) {
			t.Helper()
			time.Sleep(24 * time.Hour)
			err := shelf.Add(t.Context(), g.DB)
			if files, _ := shelf.List(); (err == nil) != fits || len(files) != want || files[want-1].Taken.Equal(time.Now()) != fits {
				t.Fatalf("the shelf has %v, %v", files, err)
			}
		}
		leaveFree(t, size*13/2)
		for _, want := range []int{1, 2, 3, 3, 3} {
			add(true, want)
		}
		empty := leaveFree(t, size/4)
		add(false, 3)
		empty()
		add(true, 3)
	})
}

func TestTheLastWholeBackupCountsTowardsTheRoomThatBackupsTake(t *testing.T) {
	if !storetest.OnSmallDisk(t, 32) {
		return
	}
	g, shelf := open(t, config.Config{}), &backup.Shelf{Dir: t.TempDir(), Kept: 7, Sparing: true}
	size := verify.Must(g.DB.Size(t.Context()))(t)
	verify.OK(t, os.WriteFile(filepath.Join(shelf.Dir, "skerry-2000-01-01-000000.backup"), make([]byte, 4*size), 0o600))
	verify.OK(t, os.WriteFile(filepath.Join(shelf.Dir, "skerry-2000-01-02-000000.backup.partial"), nil, 0o600))
	leaveFree(t, 4*size)
	err := shelf.Add(t.Context(), g.DB)
	if files, _ := shelf.List(); err == nil || len(files) != 2 {
		t.Errorf("the shelf has %v, %v", files, err)
	}
}
