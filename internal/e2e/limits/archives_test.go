package limits

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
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

// streamed loads an empty inventory that repeats some bytes after its start. Those must be folders, or lie
// past the archive's end, so that none reaches the disk.
func streamed(t *testing.T, s archive.Service, owner uuid.UUID, middle []byte, times int, end []byte) error {
	t.Helper()
	packed := func(data []byte) []byte {
		var out bytes.Buffer
		packer, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		must(t, err, only(packer.Write(data)), packer.Close())
		return out.Bytes()
	}
	const control = `<archive major_version="0"/>`
	var start bytes.Buffer
	files := tar.NewWriter(&start)
	must(t, files.WriteHeader(&tar.Header{Name: "archive.xml", Size: int64(len(control))}), only(files.Write([]byte(control))),
		files.WriteHeader(&tar.Header{Name: "inventory/Hats/"}))
	parts, repeated := []io.Reader{bytes.NewReader(packed(start.Bytes()))}, packed(middle)
	for range times {
		parts = append(parts, bytes.NewReader(repeated))
	}
	return only(s.LoadIAR(t.Context(), io.MultiReader(append(parts, bytes.NewReader(packed(end)))...), owner, archive.IAROptions{}))
}

// streamEdges are those of an archive of at most so many bytes, of which so many may be names.
func streamEdges(t *testing.T, g *e2e.Grid, limit, names int) (unpacked, named edge) {
	const startBytes, startNames, name = 3 * 512, len("archive.xml" + "inventory/Hats/"), 128 * kib
	s := archive.Service{DB: g.Server.Grid.DB, Dir: t.TempDir(), MaxBytes: int64(limit)}
	folder := func(length int) []byte {
		var out bytes.Buffer
		must(t, tar.NewWriter(&out).WriteHeader(&tar.Header{Name: xs(length-1) + "/"}))
		return out.Bytes()
	}
	return edge{"unpacked", limit, fmt.Sprintf("unpacks to over %d MiB", limit/mib), func(n int) error {
			return streamed(t, s, g.Admin.ID, make([]byte, mib), (n-startBytes)/mib, make([]byte, (n-startBytes)%mib))
		}}, edge{"names", names, fmt.Sprintf("%d MiB of names", names/mib), func(n int) error {
			return streamed(t, s, g.Admin.ID, folder(name), (n-startNames)/name, append(folder((n-startNames)%name), make([]byte, 1024)...))
		}}
}

func TestAnArchiveWithALoweredLimit(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	unpacked, names := streamEdges(t, g, 16*mib, mib)
	hold(t, unpacked, names)
	s := archive.Service{DB: g.Server.Grid.DB, Dir: t.TempDir(), MaxBytes: mib}
	if err := streamed(t, s, g.Admin.ID, nil, 60_000, make([]byte, 1024)); err == nil || !strings.Contains(err.Error(), "has over 1 MiB") {
		t.Error("packed bytes that hold nothing:", err)
	}
}

func TestAnArchivesItemTextsAreCut(t *testing.T) {
	t.Parallel()
	g, maker := e2e.Start(t), uuid.New()
	must(t, loadIAR(t, g, 1, func(int) (string, string) {
		return "inventory/Hats/a.xml", fmt.Sprintf(`<InventoryItem><Name>%s</Name><Description>%[1]s</Description><ID>%s</ID>
			<AssetType>7</AssetType><InvType>7</InvType><CreatorUUID>ospa:n=%[1]s</CreatorUUID></InventoryItem>`, xs(mib), maker)
	}))
	var description string
	var creator uuid.UUID
	must(t, g.Server.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		return q.QueryRowContext(t.Context(), `SELECT description, creator_id FROM inventory_items WHERE name = $1`, xs(254)).Scan(&description, &creator)
	}))
	// A maker who is only named gets an id from as much of the name as was held.
	if description != xs(254) || creator != uuid.NewSHA1(uuid.NameSpaceURL, []byte("ospa:n="+xs(2*254-7))) {
		t.Errorf("a description of %d bytes, by %v", len(description), creator)
	}
}

func TestLargeStreams(t *testing.T) {
	needsRoom(t)
	g := e2e.Start(t)
	residents, residentsNames := streamEdges(t, g, 1<<30, 64*mib)
	_, names := streamEdges(t, g, 0, 512*mib)
	hold(t, residents, residentsNames, names)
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
	if err := streamed(t, archive.Service{DB: g.Server.Grid.DB, Dir: t.TempDir()}, g.Admin.ID, make([]byte, mib), 2048, nil); err == nil || !strings.Contains(err.Error(), "unpacks to over") {
		t.Error("2 GiB that pack to almost nothing:", err)
	}
}
