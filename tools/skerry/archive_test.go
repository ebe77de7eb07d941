package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestArchiveCommands(t *testing.T) {
	from, to, dir := newShell(t), newShell(t), t.TempDir()
	regions, things := filepath.Join(dir, "all.oar"), filepath.Join(dir, "things.iar")
	says := func(s shell, want string, args ...string) {
		t.Helper()
		if got := s.succeeds("", args...); !strings.Contains(got, want) {
			t.Errorf("%v: got %q, want %q", args, got, want)
		}
	}
	from.succeeds("", "region", "add", "Rock, East")
	says(from, "Saved 2 regions", "oar", "save", regions, "--region", "home", "--region", "Rock, East")
	says(from, "Saved 2 regions", "oar", "save", regions, "--all", "--as", "Grid Admin")
	says(to, "Loaded 2 regions", "oar", "load", regions, "--region", "Home", "--owner", "Grid Admin", "--offset=-4,0")
	says(to, "Rock, East", "region", "list")
	says(from, "Saved 4 items, 1 folder", "iar", "save", things, "--user", "Grid Admin", "--folder", "body parts")
	says(to, "Loaded 4 items", "iar", "load", things, "--user", "Grid Admin", "--as-resident")

	to.fails("holds no region", "oar", "load", things, "--region", "Home")
	to.fails("holds no inventory", "iar", "load", regions, "--user", "Grid Admin")
	to.fails("--offset takes", "oar", "load", regions, "--region", "Home", "--offset", "5")
	to.fails("--region", "oar", "save", regions)
	to.fails(`no folder called "Hats"`, "iar", "save", things, "--user", "Grid Admin", "--folder", "Hats")
	to.fails("the grid's own database", "oar", "save", filepath.Join(to.dir, "skerry.db"), "--all")
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("failed saves left %v", left)
	}
	says(to, "Loaded 0 items", "iar", "load", things, "--user", "Grid Admin")
}
