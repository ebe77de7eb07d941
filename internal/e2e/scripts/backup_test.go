package scripts_test

import (
	"errors"
	"testing"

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
