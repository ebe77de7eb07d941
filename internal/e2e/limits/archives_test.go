package limits

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
)

// loadIAR loads a control file and so many more entries.
func loadIAR(t *testing.T, g *e2e.Grid, entries int, entry func(i int) (name, data string)) error {
	t.Helper()
	var file bytes.Buffer
	packer, err := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	files := tar.NewWriter(packer)
	add := func(name, data string) {
		must(t, files.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}), only(files.Write([]byte(data))))
	}
	add("archive.xml", `<archive major_version="0"/>`)
	add("inventory/Hats/", "")
	for i := range entries {
		add(entry(i))
	}
	must(t, err, files.Close(), packer.Close())
	return only(archive.Service{DB: g.Server.Grid.DB, Dir: t.TempDir()}.LoadIAR(t.Context(), &file, g.Admin.ID, archive.IAROptions{ByResident: true}))
}

func TestFoldersOfAnArchive(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	deep := func(n int) error {
		return loadIAR(t, g, 1, func(int) (string, string) { return "inventory/" + strings.Repeat("a/", n-1), "" })
	}
	hold(t, edge{"depth", 64, "64 deep", deep})
	if err := deep(400_000); err == nil || !strings.Contains(err.Error(), "64 deep") {
		t.Error(err)
	}
}

func TestLargeArchives(t *testing.T) {
	needsRoom(t)
	g := e2e.Start(t)
	hold(t,
		edge{"an asset", 64 * mib, "64 MiB", func(n int) error {
			return g.Server.Grid.Assets.Put(t.Context(), asset.Asset{ID: uuid.New(), Data: make([]byte, n)})
		}},
		edge{"an entry", 64 * mib, "the limit is 64", func(n int) error { return loadIAR(t, g, 1, func(int) (string, string) { return "x", xs(n) }) }},
		edge{"entries", 4_000_000, "4000000 entries", func(n int) error {
			return loadIAR(t, g, n-2, func(i int) (string, string) { return fmt.Sprint(i), "" })
		}},
	)
	if err := loadIAR(t, g, 32, func(int) (string, string) { return "x", xs(64 * mib) }); err == nil || !strings.Contains(err.Error(), "unpacks to over") {
		t.Error("2 GiB that pack to almost nothing:", err)
	}
}
