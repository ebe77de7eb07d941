package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// A site is a grid with no server.
type site struct {
	testing.TB
	*grid.Grid
	archive.Service
	home  atlas.Region
	admin inventorytest.Owner
}

func newSite(t testing.TB) *site {
	s := &site{TB: t}
	s.Dir, s.Home = t.TempDir(), "http://home.example:8002/"
	s.Grid = verify.Sure(grid.OpenWith(t.Context(), s.Dir, config.Config{Database: storetest.Address(t)}))
	t.Cleanup(func() { s.ok(s.Close()) })
	s.Service.DB, s.home = s.Grid.DB, verify.Sure(s.Atlas.Default(t.Context()))
	s.admin = inventorytest.Owner{ID: s.home.Owner, T: t, DB: s.Grid.DB}
	return s
}

func (s *site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) resident(first string) inventorytest.Owner {
	prepared := verify.Sure(account.Application{First: first, Last: "Ash", Password: "secret"}.Prepare(s.Context()))
	s.ok(s.Grid.DB.Write(s.Context(), func(tx store.Tx) error { return s.Accounts.AddTx(s.Context(), tx, prepared) }))
	return inventorytest.Owner{ID: prepared.ID, T: s.TB, DB: s.Grid.DB}
}

func (s *site) region(name string, east, north, size uint32) atlas.Region {
	cell := atlas.Cell{X: s.home.X + east, Y: s.home.Y + north}
	return verify.Sure(s.Atlas.Add(s.Context(), atlas.Region{Name: name, Cell: cell, Size: size, Owner: s.admin.ID}))
}

func (s *site) asset(t asset.Type, data string) uuid.UUID {
	id := uuid.New()
	s.ok(s.Assets.Put(s.Context(), asset.Asset{ID: id, Type: t, Data: []byte(data)}))
	return id
}

func box(owner uuid.UUID, x, y float32, contents ...prim.Item) *prim.Object {
	o := prim.NewObject(owner, prim.Box, mgl32.Vec3{x, y, 30})
	o.Root().Contents = contents
	return o
}

func held(t asset.Type, id uuid.UUID, rights permission.Set) prim.Item {
	return prim.Item{ID: uuid.New(), Name: id.String(), AssetID: id, AssetType: int8(t), InventoryType: int8(t), Permissions: rights}
}

func (s *site) build(r atlas.Region, objects ...*prim.Object) {
	s.ok(s.Grid.DB.Write(s.Context(), func(tx store.Tx) error {
		return building.Deliver(s.Context(), tx, r.ID, false, func(add func(uuid.UUID, []byte) error) (err error) {
			for _, o := range objects {
				err = errors.Join(err, add(o.ID(), o.Marshal()))
			}
			return err
		})
	}))
}

func (s *site) objects(r atlas.Region) map[uuid.UUID]*prim.Object {
	found := map[uuid.UUID]*prim.Object{}
	s.ok(building.NewService(s.Grid.DB, s.Assets, nil).Each(s.Context(), r.ID, func(o *prim.Object) { found[o.ID()] = o }))
	return found
}

func (s *site) land(r atlas.Region) *land.Land { return verify.Sure(s.Estates.Land(s.Context(), r)) }

func (s *site) save(regions ...atlas.Region) []byte {
	var file bytes.Buffer
	verify.Sure(s.SaveOAR(s.Context(), &file, regions, archive.SaveOptions{}))
	return file.Bytes()
}

func (s *site) load(file []byte, into atlas.Region, o archive.LoadOptions) archive.Report {
	s.Helper()
	report, err := s.LoadOAR(s.Context(), bytes.NewReader(file), into, o)
	s.ok(err)
	return report
}

func (s *site) saveInventory(owner uuid.UUID, o archive.IAROptions) []byte {
	var file bytes.Buffer
	verify.Sure(s.SaveIAR(s.Context(), &file, owner, o))
	return file.Bytes()
}

func (s *site) loadInventory(file []byte, owner uuid.UUID, o archive.IAROptions) archive.Report {
	s.Helper()
	report, err := s.LoadIAR(s.Context(), bytes.NewReader(file), owner, o)
	s.ok(err)
	return report
}

// A file is an entry of an archive.
type file struct{ name, data string }

func unpack(packed []byte) (files []file) {
	reader := tar.NewReader(verify.Sure(gzip.NewReader(bytes.NewReader(packed))))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		files = append(files, file{verify.Sure(header, err).Name, string(verify.Sure(io.ReadAll(reader)))})
	}
}

func tarred(files ...file) []byte {
	var out bytes.Buffer
	writer := tar.NewWriter(&out)
	for _, f := range files {
		verify.Sure(0, writer.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.data))}))
		verify.Sure(io.WriteString(writer, f.data))
	}
	verify.Sure(0, writer.Close())
	return out.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	writer := verify.Sure(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	verify.Sure(writer.Write(data))
	verify.Sure(0, writer.Close())
	return out.Bytes()
}

func pack(files ...file) []byte { return zipped(tarred(files...)) }

// mentions reports whether any name or content in an archive has some text.
func mentions(packed []byte, text string) bool {
	for _, f := range unpack(packed) {
		if strings.Contains(f.name+f.data, text) {
			return true
		}
	}
	return false
}
