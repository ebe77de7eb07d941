package building

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse) / (1 << 20)
}

func eachTown(b *testing.B, run func(b *testing.B, g *e2e.Grid, prims int)) {
	for _, size := range []struct{ prims, linked int }{{5000, 10}, {10_000, 10}, {100_000, 10}, {10_000, 1}, {100_000, 1}} {
		b.Run(fmt.Sprintf("%d prims in %ds", size.prims, size.linked), func(b *testing.B) {
			g := e2e.Start(b)
			place(g, town(g.Admin.ID, size.prims, size.linked)...)
			run(b, g, size.prims)
		})
	}
}

func wake(b *testing.B, g *e2e.Grid) {
	_, _, err := g.Host.Hold(b.Context(), g.Home.ID)
	verify.OK(b, err)
}

// BenchmarkWake times a sleeping region's start from the database, and weighs what it holds once
// every prim has been encoded for viewers.
func BenchmarkWake(b *testing.B) {
	eachTown(b, func(b *testing.B, g *e2e.Grid, _ int) {
		var asleep float64
		for b.Loop() {
			b.StopTimer()
			g.Restart()
			asleep = liveHeap()
			b.StartTimer()
			wake(b, g)
		}
		g.InRegion(g.Home, func(tx *region.Tx) error {
			for o := range tx.Objects() {
				for _, p := range o.Prims {
					p.Update()
				}
			}
			return nil
		})
		b.ReportMetric(liveHeap()-asleep, "MB")
	})
}

// BenchmarkIdle measures the whole process while a region in which nothing moves is awake.
func BenchmarkIdle(b *testing.B) {
	const processor = "process_cpu_seconds_total"
	eachTown(b, func(b *testing.B, g *e2e.Grid, _ int) {
		g.Restart()
		wake(b, g)
		time.Sleep(5 * time.Second) // for the map's picture
		runtime.GC()
		before := g.Metric(processor)
		for b.Loop() {
			time.Sleep(10 * time.Second)
		}
		b.ReportMetric(100*(g.Metric(processor)-before)/b.Elapsed().Seconds(), "%core")
	})
}

// BenchmarkVisits counts the bytes of a first visit and, after a restart, of a second.
func BenchmarkVisits(b *testing.B) {
	eachTown(b, func(b *testing.B, g *e2e.Grid, prims int) {
		for b.Loop() {
			cache := &viewer.Cache{}
			first := visit(g, prims, cache)
			g.Restart()
			b.ReportMetric(first/1e3, "kB-first")
			b.ReportMetric(100*visit(g, prims, cache)/first, "%second")
		}
	})
}

// foreigner is a user of a grid whose breaches of a viewer's rules are not ours to fail on.
func foreigner(b *testing.B, url, name string) *e2e.User {
	return e2e.Lenient(b, viewer.Options{LoginURL: url, Name: name})
}

// BenchmarkBuilder times what a builder waits for, with an object of 50 prims, until a second viewer
// has seen it. SKERRY_BENCH_GRID may name another grid, where "Estate Owner" builds and "Bob Birch" looks.
func BenchmarkBuilder(b *testing.B) {
	const prims = 50
	var ann, bob *e2e.User
	if url := os.Getenv("SKERRY_BENCH_GRID"); url != "" {
		ann, bob = foreigner(b, url, "Estate Owner"), foreigner(b, url, "Bob Birch")
	} else {
		g := e2e.Start(b)
		ann, bob = g.Login(g.Admin), g.Join("Bob Birch")
	}
	spot, parts := ann.Self().Position.Add(mgl32.Vec3{0, 0, 5}), make([]viewer.Object, prims)
	for i := range parts {
		parts[i] = ann.Build(spot.Add(mgl32.Vec3{float32(i) / 10, 0, 0}))
	}
	ann.Link(parts[0], parts[1:]...)
	item, spent := ann.Derez(e2e.Take, parts[0]).ItemID, map[string]time.Duration{}
	step := func(name string, shown int, act func()) {
		time.Sleep(rand.N(200 * time.Millisecond)) // out of step with the server's tick
		began := time.Now()
		act()
		bob.Eventually(name+" is seen", func() bool { return len(bob.Region().Prims()) == shown })
		spent[name] += time.Since(began)
	}
	for b.Loop() {
		var o viewer.Object
		step("rez", prims, func() { o = ann.Rez(item, spot) })
		step("move", prims, func() {
			ann.Send(e2e.Moving(o, site))
			bob.Sees(o.FullID, at(site))
		})
		step("take", 0, func() { ann.Derez(e2e.Take, o) })
		step("wear", prims, func() { o = ann.Wear(item, skull) })
		step("detach", 0, func() { ann.Send(&msg.ObjectDetach{ObjectData: []msg.ObjectDetachObjectData{{ObjectLocalID: o.ID}}}) })
	}
	for name, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/"+name)
	}
}

// BenchmarkMovers measures the server's ticks while 20 viewers watch so many objects that are each
// moved on every tick.
func BenchmarkMovers(b *testing.B) {
	const viewers, ticks = 20, "skerry_region_tick_seconds"
	for _, movers := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(movers), func(b *testing.B) {
			g := e2e.Start(b)
			objects := town(g.Admin.ID, movers, 1)
			place(g, objects...)
			for i := range viewers {
				u := g.Join(fmt.Sprint("Onlooker N", i))
				u.Eventually("all are seen", func() bool { return len(u.Region().Prims()) == movers })
			}
			g.InRegion(g.Home, func(tx *region.Tx) error {
				tx.Events().Tick.Listen(func(tx *region.Tx, _ time.Duration) {
					for _, o := range objects {
						tx.MoveObject(o, o.Position.Add(mgl32.Vec3{0, 0, 0.01}), o.Rotation)
					}
				})
				return nil
			})
			time.Sleep(2 * time.Second)
			spent, count := g.Metric(ticks+"_sum"), g.Metric(ticks+"_count")
			for b.Loop() {
				time.Sleep(5 * time.Second)
			}
			b.ReportMetric(1000*(g.Metric(ticks+"_sum")-spent)/(g.Metric(ticks+"_count")-count), "ms/tick")
		})
	}
}
