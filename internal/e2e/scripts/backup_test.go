package scripts_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

// notebook keeps the last thing said on channel 5, and repeats it when asked "?".
const notebook = `string kept;
	default {
		state_entry() { llListen(5, "", "", ""); }
		listen(integer channel, string name, key id, string text) { if (text != "?") kept = text; llSay(0, "kept: " + kept); }
	}`

func inDataFolder(c *config.Config) { c.Database = "" }

func TestABackupTakenUnderLoadIsWholeAndHasScriptsStates(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u := admin(g)
	u.run(notebook)
	u.asks("just before", "kept: ")

	done := make(chan error, 1)
	go func() { done <- g.BackUp(t.Context()) }()
	for len(done) == 0 {
		u.take(u.make(u.notecard("Note", "some words")))
	}
	u.Must(<-done)
	files, err := g.Backups.List()
	u.Must(err)

	g.Stop()
	g.Dir = t.TempDir()
	db, err := store.Open(t.Context(), g.Dir)
	u.Must(err)
	u.Must(errors.Join(backup.Restore(t.Context(), files[0].Path, db, g.Dir), db.Close()))
	g.Restart(inDataFolder)
	g.PassesCheck()
	verify.Equal(t, "what the script kept", admin(g).asks("?", "kept: "), "just before")
}

func TestGridsThatShareAFolderKeepTheirOwnBackups(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	sharing := func(c *config.Config) { c.Database, c.BackupFolder, c.BackupHours, c.BackupsKept = "", folder, 24, 1 }
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		other := g.Another(sharing)
		hold := func(want int, grids ...*e2e.Grid) {
			t.Helper()
			time.Sleep(21 * time.Minute)
			for _, each := range grids {
				verify.OK(t, each.BackUp(t.Context()))
				verify.Equal(t, "a grid's backups", len(verify.Must(each.Backups.List())(t)), 1)
			}
			verify.Equal(t, "all backups", len(verify.Must(os.ReadDir(folder))(t)), want)
		}
		hold(2)
		g.Stop()
		g.Restart(sharing)
		hold(2, g, other)

		g.Stop()
		trial := t.TempDir()
		verify.OK(t, os.CopyFS(trial, os.DirFS(g.Dir)))
		g.Dir = trial
		g.Restart(sharing)
		hold(3, g, other)
	}, sharing)
}

func TestGridsThatLinkToOneFolderKeepTheirOwnBackups(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	linked := func(c *config.Config) { c.Database, c.BackupFolder, c.BackupsKept = "", "linked", 1 }
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		for _, each := range []*e2e.Grid{g, g.Another(linked)} {
			each.Stop()
			if err := os.Symlink(folder, filepath.Join(each.Dir, "linked")); err != nil {
				t.Skip("this system makes no links:", err)
			}
			each.Restart(linked)
			time.Sleep(time.Second)
			verify.OK(t, each.BackUp(t.Context()))
		}
		verify.Equal(t, "all backups", len(verify.Must(os.ReadDir(folder))(t)), 2)
	}, linked)
}
