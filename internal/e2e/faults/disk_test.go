package faults_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestAFullDiskLosesNothingAndIsOutlived(t *testing.T) {
	t.Parallel()
	if !storetest.OnSmallDisk(t, 32) {
		return
	}
	g, filler := e2e.Start(t, inDataFolder), filepath.Join(t.TempDir(), "filler")
	e2e.Eventually(t, "the operator is warned in time", func() bool { return g.DoctorSays("disk needs more room") })
	if free := g.Metric("skerry_disk_free_bytes"); free <= 0 || free > 32<<20 {
		t.Errorf("%v bytes are said to be free", free)
	}
	livesThrough(t, g, func() {
		emptyLog(t, g)
		if err := os.WriteFile(filler, make([]byte, 32<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("filling the disk gave", err)
		}
	}, func() { verify.OK(t, os.Remove(filler)) })
}

// emptyLog takes away the room that SQLite's log has in hand, so that the next write needs more.
func emptyLog(t *testing.T, g *e2e.Grid) {
	db, err := sql.Open("sqlite", filepath.Join(g.Dir, store.FileName))
	verify.OK(t, err)
	defer db.Close()
	e2e.Eventually(t, "the log is empty", func() bool {
		var busy, frames, copied int
		return db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied) == nil && busy == 0
	})
}
