package hypergrid_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
)

// BenchmarkSuitcase times a teleport by the number of items that are packed, a hundred to a folder.
func BenchmarkSuitcase(b *testing.B) {
	for _, items := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			home, away := e2e.Start(b), e2e.Start(b)
			ann := join(home, "Ann Ash")
			var folder inventory.Folder
			ann.Must(home.Grid.Grid.Inventory.Edit(b.Context(), ann.ID, func(e inventory.Editor) (err error) {
				for i := 0; i < items && err == nil; i++ {
					if i%100 == 0 {
						folder, _ = e.AddFolder(b.Context(), inventory.Folder{ParentID: ann.suitcase(), Name: "Box", Type: inventory.Plain})
					}
					item := inventory.NewItem(ann.ID, asset.Texture, uuid.New(), "Picture")
					item.FolderID = folder.ID
					_, err = e.AddItem(b.Context(), item)
				}
				return err
			}))
			var arriving, opening time.Duration
			for b.Loop() {
				began := time.Now()
				ann.GoTo(e2e.AddressOf(away))
				arriving += time.Since(began)
				ann.Eventually("the suitcase is open", func() bool { return len(ann.lists(folder.ID)) == 100 })
				opening += time.Since(began)
				ann.Linger()
				ann.GoHome()
				ann.Linger()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(arriving.Seconds()*1000/float64(b.N), "arrived-ms")
			b.ReportMetric(opening.Seconds()*1000/float64(b.N), "opened-ms")
		})
	}
}

// BenchmarkTeleport times one client's teleports between two grids, from its request until it has
// the new region's handshake, its capabilities and its own avatar. Half of them go home.
func BenchmarkTeleport(b *testing.B) {
	run := func(b *testing.B, u traveller, away string) {
		handle, err := u.FindRegion(u.Ctx(), away)
		u.Must(err)
		legs := []func(){func() { u.Must(u.Teleport(u.Ctx(), handle, mgl32.Vec3{124, 130, 30})) }, u.GoHome}
		var took []time.Duration
		for i := -len(legs); i < 0 || b.Loop(); i++ { // the first round warms both grids up
			began := time.Now()
			legs[(i+len(legs))%len(legs)]()
			if i >= 0 {
				took = append(took, time.Since(began))
			}
			u.Linger()
			time.Sleep(time.Second) // for the grid that was left to finish
		}
		slices.Sort(took)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(took[0].Seconds()*1000, "best-ms")
		b.ReportMetric(took[len(took)-1].Seconds()*1000, "worst-ms")
	}
	b.Run("Skerry", func(b *testing.B) { run(b, join(e2e.Start(b), "Ann Ash"), e2e.AddressOf(e2e.Start(b))) })
	b.Run("OpenSimulator", func(b *testing.B) {
		addresses := e2e.OpenSims(b, 2)
		run(b, lenient(b, e2e.GridURL(addresses[0]), "Otto Open"), addresses[1])
	})
}
