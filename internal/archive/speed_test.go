package archive_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// town fills a region with objects of five prims, and a texture of 256 KiB for every 20 of those.
func (s *site) town(prims int) []byte {
	var objects []*prim.Object
	for i := range prims / 5 {
		o := box(s.admin.ID, float32(i%250), float32(i/250%250))
		for range 4 {
			part := box(s.admin.ID, 0, 0).Root()
			part.Object, part.Offset[2] = o, float32(len(o.Prims))/3
			o.Prims = append(o.Prims, part)
		}
		if i%20 == 0 {
			pixels := make([]byte, 256<<10)
			verify.Sure(rand.Read(pixels))
			o.Root().Contents = []prim.Item{held(asset.Texture, s.asset(asset.Texture, string(pixels)), permission.New(s.admin.ID))}
		}
		objects = append(objects, o)
	}
	s.build(s.home, objects...)
	return s.save(s.home)
}

// BenchmarkRegion times OpenSimulator too, if there is one. It stores objects only later, and keeps
// assets from one run to the next, so only its first load of an archive is like for like.
func BenchmarkRegion(b *testing.B) {
	inputs := map[string]func() []byte{"town": func() []byte { return newSite(b).town(40_000) }}
	for _, sample := range verify.Sure(filepath.Glob(filepath.Join(os.Getenv("SKERRY_SAMPLES"), "oar", "*.oar"))) {
		inputs[filepath.Base(sample)] = func() []byte { return verify.Sure(os.ReadFile(sample)) }
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		b.Run(name, func(b *testing.B) {
			packed, to := inputs[name](), newSite(b)
			b.Run("load", func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					fresh := newSite(b)
					b.StartTimer()
					fresh.load(packed, fresh.home, archive.LoadOptions{})
				}
			})
			to.load(packed, to.home, archive.LoadOptions{})
			b.Run("save", func(b *testing.B) {
				for b.Loop() {
					to.ok(archive.WriteFile(filepath.Join(to.Dir, "saved"), func(w io.Writer) error {
						_, err := to.SaveOAR(b.Context(), w, []atlas.Region{to.home}, archive.SaveOptions{})
						return err
					}))
				}
			})
			for i, step := range []func(openSim, string){openSim.loadRegion, openSim.saveRegion} {
				b.Run([]string{"opensim-load", "opensim-save"}[i], func(b *testing.B) {
					o := openSimConsole(b)
					for file := o.file(packed); b.Loop(); {
						step(o, file)
					}
				})
			}
		})
	}
}

func BenchmarkInventory(b *testing.B) {
	files := []file{control}
	for i := range 20_000 {
		id := uuid.New()
		files = append(files, itemFile(fmt.Sprintf("Folder %d/", i/50), "Note", asset.Notecard, id, ""), assetFile(id, "notecard.txt", id[:]))
	}
	packed := pack(files...)
	for b.Loop() {
		s, began := newSite(b), time.Now()
		s.loadInventory(packed, s.admin.ID, archive.IAROptions{})
		b.ReportMetric(time.Since(began).Seconds(), "s/load")
		began = time.Now()
		verify.Sure(s.SaveIAR(b.Context(), io.Discard, s.admin.ID, archive.IAROptions{}))
		b.ReportMetric(time.Since(began).Seconds(), "s/save")
	}
}
