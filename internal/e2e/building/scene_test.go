package building

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// town is so many prims strewn over a region, in link sets of a size, of mixed shapes and textures.
func town(owner uuid.UUID, prims, linked int) (objects []*prim.Object) {
	r := rand.New(rand.NewPCG(1, 2))
	within := func(low, high float32) float32 { return low + r.Float32()*(high-low) }
	textures := make([]prim.TextureEntry, 200)
	for i := range textures {
		faces, _ := prim.AllFaces(prim.PlainFace(uuid.New())).Faces() // it was packed just now
		faces[i%6].Texture = uuid.New()
		textures[i] = faces.Pack()
	}
	for range prims / linked {
		spot, parts := mgl32.Vec3{within(4, 252), within(4, 252), within(40, 70)}, make([]*prim.Object, linked)
		for i := range parts {
			shape := prim.Box
			shape.ProfileCurve, shape.ProfileHollow = uint8(r.IntN(2)), uint16(r.IntN(4)/3*r.IntN(10)*4000)
			parts[i] = prim.NewObject(owner, shape, spot.Add(mgl32.Vec3{within(-2, 2), within(-2, 2), within(-2, 2)}))
			parts[i].Rotation = mgl32.QuatRotate(within(0, 6), mgl32.Vec3{0, 0, 1})
			p := parts[i].Root()
			p.Scale, p.Texture = mgl32.Vec3{within(0.1, 2), within(0.1, 2), within(0.1, 2)}, textures[r.IntN(len(textures))]
		}
		parts[0].Link(parts[1:])
		objects = append(objects, parts[0])
	}
	return objects
}

func TestTheSceneComesNearestFirstWithinDrawDistanceAndThrottle(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const far, bandwidth = 64, 200_000
		objects := town(g.Admin.ID, 3000, 1)
		spots := map[uuid.UUID]mgl32.Vec3{}
		for _, o := range objects {
			spots[o.ID()] = o.Position
		}
		place(g, objects...)
		bob := g.Join("Bob Birch", e2e.At("Home&60&60&30"), func(o *viewer.Options) { o.DrawDistance, o.Bandwidth = far, bandwidth })
		// reach is how far the furthest prim that is seen lies, and the nearest that is not.
		reach := func() (seen, unseen float32) {
			unseen = 1000
			for id, spot := range spots {
				if _, found := bob.Object(id); found {
					seen = max(seen, spot.Sub(bob.Self().Position).Len())
				} else {
					unseen = min(unseen, spot.Sub(bob.Self().Position).Len())
				}
			}
			return seen, unseen
		}
		bob.Eventually("some prims are seen", func() bool { return bob.Region().Count() > 200 })
		sent, began := g.Metric(`skerry_udp_bytes_total{direction="out"`), time.Now()
		time.Sleep(2 * time.Second)
		if seen, unseen := reach(); seen > unseen+10 {
			t.Errorf("a prim at %.0f m came before one at %.0f m", seen, unseen)
		}
		if rate := (g.Metric(`skerry_udp_bytes_total{direction="out"`) - sent) * 8 / time.Since(began).Seconds(); rate > 1.1*bandwidth {
			t.Errorf("%.0f bits a second were sent", rate)
		}
		for _, x := range []float32{60, 200} {
			bob.Must(bob.Teleport(bob.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{x, 60, 30}))
			time.Sleep(20 * time.Second)
			if _, unseen := reach(); unseen < far || bob.Region().Count() > len(spots)*2/3 {
				t.Errorf("at x = %v, %d prims are seen, but not one at %.0f m", x, bob.Region().Count(), unseen)
			}
		}
	})
}

// visit logs in, waits for so many prims, logs out, and returns the bytes that the server sent.
func visit(g *e2e.Grid, prims int, cache *viewer.Cache) float64 {
	const bytesOut = `skerry_udp_bytes_total{direction="out"`
	before := g.Metric(bytesOut)
	u := g.Login(g.Admin, func(o *viewer.Options) { o.Cache, o.Bandwidth = cache, 20e6 })
	u.Eventually("all prims are seen", func() bool { return u.Region().Count() == prims+1 })
	u.Must(u.Logout(u.Ctx()))
	return g.Metric(bytesOut) - before
}

func TestASecondVisitComesFromTheCacheButShowsWhatChanged(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const prims = 10_000
		objects, cache := town(g.Admin.ID, prims, 10), &viewer.Cache{}
		changed := objects[7].Prims[3].ID
		place(g, objects...)
		first := visit(g, prims, cache)
		g.Restart()
		if second := visit(g, prims, cache); second > first/10 {
			t.Errorf("the first visit took %.0f bytes and the second %.0f", first, second)
		}
		g.InRegion(g.Home, func(tx *region.Tx) error {
			tx.Prim(changed).Scale[0] = 9
			tx.ChangePrim(tx.Prim(changed), region.PrimShape)
			return nil
		})
		g.Login(g.Admin, func(o *viewer.Options) { o.Cache = cache }).Sees(changed, func(o viewer.Object) bool { return o.Scale[0] == 9 })
	})
}

// A viewer discards a compressed update that its cache holds, though it has built nothing of it yet.
func TestWhatChangesDuringASecondVisitArrivesWhole(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const prims = 5_000
		objects, cache := town(g.Admin.ID, prims, 100), &viewer.Cache{}
		place(g, objects...)
		visit(g, prims, cache)
		ada := g.Login(g.Admin, func(o *viewer.Options) { o.Cache, o.DrawDistance, o.Bandwidth = cache, 512, 100_000 })
		for range 100 {
			g.InRegion(g.Home, func(tx *region.Tx) error {
				for _, o := range objects {
					for _, p := range tx.Prim(o.ID()).Object.Prims {
						tx.ChangePrim(p, region.PrimShape)
					}
				}
				return nil
			})
			time.Sleep(50 * time.Millisecond)
		}
		time.Sleep(10 * time.Minute)
		verify.Equal(t, "the prims that are seen", len(ada.Region().Prims()), prims)
	})
}

// churn makes one random change to a region's objects.
func churn(tx *region.Tx, r *rand.Rand, owner uuid.UUID) {
	all := slices.Collect(tx.Objects())
	o, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
	p, spot := o.Prims[r.IntN(len(o.Prims))], mgl32.Vec3{r.Float32() * 250, r.Float32() * 250, 50}
	switch r.IntN(8) {
	case 0:
		tx.AddObject(prim.NewObject(owner, prim.Box, spot), region.Rezzed)
	case 1:
		tx.RemoveObject(o, region.Derezzed)
	case 2:
		_ = tx.Link(owner, tx.ObjectsOf([]uint32{o.Root().LocalID, other.Root().LocalID})) // refused only if too large
	case 3:
		_ = tx.Unlink(owner, []*prim.Prim{p}) // the owner may
	case 4:
		p.Scale[0] = 1 + r.Float32()
		tx.ChangePrim(p, region.PrimShape)
	default:
		tx.MoveObject(o, spot, o.Rotation)
	}
}

func TestAViewerOnABadLinkEndsUpWithTheTruth(t *testing.T) {
	type state struct {
		parent          uint32
		position, scale mgl32.Vec3
	}
	for seed, far := range slices.Repeat([]float32{512, 64}, 3) {
		e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
			place(g, town(g.Admin.ID, 300, 3)...)
			bob, r := g.Join("Bob Birch", func(o *viewer.Options) { o.DrawDistance, o.Bandwidth = far, 300_000 }), rand.New(rand.NewPCG(uint64(seed), 0))
			g.Network.SetConditions(memnet.Conditions{Loss: 0.15, Delay: 50 * time.Millisecond, Jitter: 40 * time.Millisecond})
			for range 150 {
				g.InRegion(g.Home, func(tx *region.Tx) error {
					for range 4 {
						churn(tx, r, g.Admin.ID)
					}
					return nil
				})
				time.Sleep(25 * time.Millisecond)
			}
			time.Sleep(30 * time.Second)
			seen, truth, here := map[uuid.UUID]state{}, map[uuid.UUID]state{}, bob.Self().Position
			for _, o := range bob.Region().Prims() {
				seen[o.FullID] = state{o.ParentID, o.Position, o.Scale}
			}
			g.InRegion(g.Home, func(tx *region.Tx) error {
				for o := range tx.Objects() {
					if _, shown := seen[o.ID()]; shown || o.Bounds().Distance(here) < far {
						truth[o.ID()] = state{0, o.Position, o.Root().Scale}
						for _, p := range o.Prims[1:] {
							truth[p.ID] = state{o.Root().LocalID, p.Offset, p.Scale}
						}
					}
				}
				return nil
			})
			if !maps.Equal(seen, truth) {
				for id := range maps.Keys(truth) {
					if seen[id] != truth[id] {
						t.Logf("%v is seen as %v", truth[id], seen[id])
					}
				}
				t.Errorf("seed %d: the viewer's %d prims are not the region's %d", seed, len(seen), len(truth))
			}
		})
	}
}

// A viewer removes a prim with all that it takes to be beneath it, even what it heard of after the
// removal was sent. And a datagram that seemed lost may come after its successors.
func TestLateDatagramsLeaveNoPrimMissingAndNoneBehind(t *testing.T) {
	up := func(tx *region.Tx, o *prim.Object, metres float32) {
		tx.MoveObject(o, o.Position.Add(mgl32.Vec3{0, 0, metres}), o.Rotation)
	}
	for name, steps := range map[string][]func(*region.Tx, *prim.Object) error{
		"a child is made a root, and its old root goes": {func(tx *region.Tx, o *prim.Object) error {
			kept, parts := slices.Clone(o.Prims[1:]), []*prim.Object{}
			err := tx.Unlink(o.Owner(), kept)
			for _, p := range kept {
				parts = append(parts, p.Object)
			}
			tx.RemoveObject(o, region.Derezzed)
			return errors.Join(err, tx.Link(o.Owner(), parts))
		}},
		"an object leaves the range and is back": {
			func(tx *region.Tx, o *prim.Object) error { up(tx, o, 1000); return nil },
			func(tx *region.Tx, o *prim.Object) error { up(tx, o, -1000); return nil },
		},
		"an object changes and goes": {
			func(tx *region.Tx, o *prim.Object) error { up(tx, o, 1); return nil },
			func(tx *region.Tx, o *prim.Object) error { tx.RemoveObject(o, region.Derezzed); return nil },
		},
	} {
		t.Run(name, func(t *testing.T) {
			e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
				bob := g.Join("Bob Birch")
				g.Network.SetConditions(memnet.Conditions{Delay: 10 * time.Millisecond, Jitter: 600 * time.Millisecond})
				for range 10 {
					o := town(g.Admin.ID, 250, 250)[0]
					o.Position = site
					place(g, o)
					time.Sleep(5 * time.Second)
					for _, step := range steps {
						g.InRegion(g.Home, func(tx *region.Tx) error { return step(tx, o) })
						time.Sleep(120 * time.Millisecond)
					}
					time.Sleep(10 * time.Second)
					g.InRegion(g.Home, func(tx *region.Tx) error {
						prims := 0
						for _, left := range slices.Collect(tx.Objects()) {
							prims += len(left.Prims)
							tx.RemoveObject(left, region.Derezzed)
						}
						verify.Equal(t, "the prims that are seen", len(bob.Region().Prims()), prims)
						return nil
					})
				}
			})
		})
	}
}

// A viewer's cache outlasts a removal, and it discards a compressed update that it has there.
func TestALinkSetThatWasRemovedComesBackWhole(t *testing.T) {
	for name, meanwhile := range map[string]func(*region.Tx, *prim.Object) error{
		"as it was": func(*region.Tx, *prim.Object) error { return nil },
		"relinked":  func(tx *region.Tx, o *prim.Object) error { return tx.Unlink(o.Owner(), slices.Clone(o.Prims[4:])) },
	} {
		t.Run(name, func(t *testing.T) {
			e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
				bob, o := g.Join("Bob Birch"), town(g.Admin.ID, 5, 5)[0]
				o.Position = site
				place(g, o)
				lift := func(metres float32, seen int) {
					t.Helper()
					g.InRegion(g.Home, func(tx *region.Tx) error {
						for _, each := range slices.Collect(tx.Objects()) {
							tx.MoveObject(each, each.Position.Add(mgl32.Vec3{0, 0, metres}), each.Rotation)
						}
						return nil
					})
					time.Sleep(5 * time.Second)
					verify.Equal(t, "the prims that are seen", len(bob.Region().Prims()), seen)
				}
				time.Sleep(5 * time.Second)
				lift(1000, 0)
				g.InRegion(g.Home, func(tx *region.Tx) error { return meanwhile(tx, o) })
				time.Sleep(time.Second)
				lift(-1000, 5)
			})
		})
	}
}

func TestAPrimTooLargeForTheCacheIsSentInFull(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		var faces prim.Faces
		for i := range faces {
			faces[i] = prim.Face{Texture: uuid.New(), Material: uuid.New(), RepeatU: float32(i), RepeatV: float32(i)}
		}
		o, entry := prim.NewObject(g.Admin.ID, prim.Box, site), faces.Pack()
		id := o.ID()
		o.Root().Texture = entry
		place(g, o)
		g.Join("Bob Birch").Sees(id, func(o viewer.Object) bool { return len(entry) > 2048 && string(o.TextureEntry) == string(entry) })
	})
}

func TestAnObjectMarkedAsWornByNobodyHereStandsLoose(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		o := prim.NewObject(uuid.New(), prim.Box, site)
		id := o.ID()
		o.Attachment = prim.Attachment{Point: skull, Worn: true}
		place(g, o)
		g.Restart()
		g.Join("Bob Birch").Sees(id, at(site))
	})
}
