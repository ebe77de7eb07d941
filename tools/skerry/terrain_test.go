package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

func (s shell) fileWith(name string, data []byte) string {
	path := filepath.Join(s.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		s.Fatal(err)
	}
	return path
}

func TestTerrainCommands(t *testing.T) {
	s := newShell(t)
	slope := heightmap.Map{Side: 2, Heights: []float32{-5, 10, 10, 200}}
	small, whole := s.fileWith("small.r32", heightmap.R32.Encode(slope)), heightmap.R32.Encode(slope.Fit(256))
	saved := s.fileWith("saved.R32", []byte("an earlier file"))
	s.succeeds("", "terrain", "load", s.fileWith("whole.r32", whole), "--region", "home")

	s.fails("2 m wide, and the region 256 m", "terrain", "load", small, "--region", "Home")
	s.fails("ground lies from", "terrain", "load", small, "--region", "Home", "--fit", "--heights", "0,9000")
	s.fails("two numbers", "terrain", "load", small, "--region", "Home", "--fit", "--heights", "9")
	s.fails(".r32, .raw or .png", "terrain", "load", "ground.jpg", "--region", "Home")
	s.fails("no such region", "terrain", "save", saved, "--region", "Away")
	s.succeeds("", "terrain", "save", saved, "--region", "Home")
	if data, err := os.ReadFile(saved); err != nil || !bytes.Equal(data, whole) {
		t.Error("the ground is not what was loaded", err)
	}

	picture := filepath.Join(t.TempDir(), "ground.png")
	s.fails("holds 0 to 128 m", "terrain", "save", picture, "--region", "Home")
	s.succeeds("", "terrain", "save", picture, "--region", "Home", "--clip")
	if said := s.succeeds("", "terrain", "load", picture, "--region", "Home"); !strings.Contains(said, "0.0 to 128.0 m") {
		t.Error(said)
	}
	if said := s.succeeds("", "terrain", "load", small, "--region", "Home", "--fit", "--heights", "15,60"); !strings.Contains(said, "15.0 to 60.0 m") {
		t.Error(said)
	}

	kept, _ := filepath.Glob(filepath.Join(s.dir, "replaced", "*.oar"))
	if len(kept) != 2 {
		t.Fatalf("the grounds that were replaced are in %q", kept)
	}
	s.succeeds("", "oar", "load", kept[0], "--region", "Home", "--merge-terrain")
	s.succeeds("", "terrain", "save", saved, "--region", "Home")
	if data, err := os.ReadFile(saved); err != nil || !bytes.Equal(data, whole) {
		t.Error("the first ground did not come back", err)
	}
}

func TestAMistypedDataFolderIsNeitherSavedNorPassed(t *testing.T) {
	s := newShell(t)
	earlier := s.fileWith("earlier.r32", []byte("an earlier file"))
	for _, command := range [][]string{
		{"terrain", "save", earlier, "--region", "Home"}, {"oar", "save", earlier, "--all"}, {"iar", "save", earlier, "--user", "Grid Admin"},
		{"backup", earlier + ".new"}, {"check"}, {"collect"},
	} {
		s.fails("there is no grid", command...)
	}
}

func TestRegionsAreImportedAllOrNoneAndOnce(t *testing.T) {
	const id = "3f0c1c0a-52a1-4b55-9d6e-0b1f6f6f7a01"
	s := newShell(t)
	good := s.fileWith("Regions.ini", []byte("[Isle]\nRegionUUID = "+id+"\nLocation = 1000,1000\nSizeX = 512\nSizeY = 512\n"))
	s.succeeds("", "region", "list")
	s.fails(`would overlap "Isle"`, "region", "import", good, s.fileWith("More.ini", []byte("[Rock]\nLocation = 1001,1001")))
	if r := listed[listedRegion](s, "region", "list"); len(r) != 1 {
		t.Fatal(r)
	}
	s.succeeds("", "region", "import", good)
	if said := s.succeeds("", "region", "import", good); !strings.Contains(said, "Here already: 1 of 1") {
		t.Error(said)
	}
	s.fails(`already that of "Isle"`, "region", "import", s.fileWith("Copy.ini", []byte("[Copy]\nLocation = 9,99\nRegionUUID = "+id)))
	if r := listed[listedRegion](s, "region", "list"); len(r) != 2 || r[1].ID.String() != id || r[1].Size != 512 {
		t.Error(r)
	}
}
