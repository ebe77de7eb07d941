package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestARunningGridIsBackedUpAndRestored(t *testing.T) {
	s, restored, file := newShell(t), newShell(t), filepath.Join(t.TempDir(), "grid.backup")
	s.serve()
	s.succeeds("secret", "user", "add", "Ann Lee")
	s.succeeds("", "backup", file)
	for _, name := range []string{"skerry.db", "skerry.db-wal", "skerry.db-shm"} {
		s.fails("own database", "backup", filepath.Join(s.dir, name))
	}
	s.fails("stop the server", "restore", file)

	restored.fails("there is no grid", "backup", file)
	restored.fails("there is no grid", "move", "no address")
	restored.fails("lacks the latest changes", "restore", filepath.Join(s.dir, "skerry.db"))
	restored.fails("no such file", "restore", file+".missing")
	restored.succeeds("", "restore", file)
	restored.fails("never overwritten", "restore", file)
	if users := listed[listedUser](restored, "user", "list"); len(users) != 2 || users[0].Name != "Ann Lee" {
		t.Error(users)
	}
	if report := restored.succeeds("", "check"); !strings.Contains(report, "Checked") {
		t.Error(report)
	}
	if verdicts := restored.succeeds("", "collect", "--dry-run", "--json"); verdicts != "[]\n" {
		t.Error(verdicts)
	}
}

func TestAGridMovesToPostgreSQLInOneCommand(t *testing.T) {
	s, database := newShell(t), storetest.Postgres(t)
	s.succeeds("secret", "user", "add", "Ann Lee")
	if err := os.WriteFile(filepath.Join(s.dir, "skerry.toml"), []byte("welcome = 'Hi'\r\n Database = \"\" # none yet\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if said := s.succeeds("", "move", database); !strings.Contains(said, "backup_hours") {
		t.Errorf("daily backups end, but it says only %q", said)
	}
	if err := os.Remove(filepath.Join(s.dir, "skerry.db")); err != nil {
		t.Fatal(err)
	}
	if users := listed[listedUser](s, "user", "list"); len(users) != 2 || users[0].Name != "Ann Lee" {
		t.Error(users)
	}
	s.succeeds("", "check")
	file := filepath.Join(t.TempDir(), "grid.backup")
	s.succeeds("", "backup", file)
	s.fails("name an empty one", "restore", file)
	other := newShell(t)
	other.succeeds("", "user", "list")
	other.fails("a grid there already", "move", database)
}

func TestADatabaseWithoutAGridDoesNotPassForOne(t *testing.T) {
	refuse := func(s shell) {
		file := filepath.Join(s.TempDir(), "grid.backup")
		newGrid := newShell(s.T)
		newGrid.succeeds("secret", "user", "add", "Ann Lee")
		newGrid.succeeds("", "backup", file)
		for _, command := range [][]string{
			{"backup", file}, {"check"}, {"collect"}, {"move", "no address"},
			{"oar", "save", file, "--region", "Home"}, {"iar", "save", file, "--user", "Grid Admin"},
		} {
			s.fails("there is no grid", command...)
		}
		s.succeeds("", "restore", file)
		s.succeeds("", "user", "ban", "Ann Lee")
	}
	t.Run("after a restore that failed", func(t *testing.T) {
		s := newShell(t)
		s.fails("no such file", "restore", filepath.Join(s.dir, "mistyped"))
		refuse(s)
	})
	t.Run("on an empty PostgreSQL", func(t *testing.T) {
		s := newShell(t)
		verify.OK(t, os.Mkdir(s.dir, 0o700))
		verify.OK(t, config.SetDatabase(s.dir, storetest.Postgres(t)))
		refuse(s)
	})
}

func TestOnlyAPlainFileIsReplaced(t *testing.T) {
	s, folder := newShell(t), t.TempDir()
	s.succeeds("", "region", "list")
	link, elsewhere := filepath.Join(folder, "link.r32"), filepath.Join(folder, "elsewhere")
	verify.OK(t, os.WriteFile(elsewhere, nil, 0o600))
	verify.OK(t, os.Symlink(elsewhere, link)) // as /dev/stdout is
	for _, target := range []string{folder, link} {
		s.fails("not a plain file", "backup", target)
		s.fails("not a plain file", "oar", "save", target, "--region", "Home")
		s.fails("not a plain file", "iar", "save", target, "--user", "Grid Admin")
	}
	s.fails("not a plain file", "terrain", "save", link, "--region", "Home")
	newShell(t).fails("is a folder", "restore", folder)
}
