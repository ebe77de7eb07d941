package limits

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// onLand tries a change on fresh land. What is accepted must load again once it is stored.
func onLand(change func(d land.Draft, n int) error) func(int) error {
	return func(n int) error {
		owner := agent.Identity{ID: uuid.New()}
		l, err := land.New(atlas.Region{Name: "Home", Size: 512, Owner: owner.ID}).Edit(owner, time.Now(), func(d land.Draft) error { return change(d, n) })
		if err != nil {
			return err
		}
		stored, _ := json.Marshal(l.Estate) // or else nothing loads
		return json.Unmarshal(stored, new(land.Estate))
	}
}

func enrolling(list land.EstateList) func(int) error {
	return onLand(func(d land.Draft, n int) error {
		return counted(0, func(int) error { return d.Enrol(list, uuid.New(), true) })(n)
	})
}

func setSky(d land.Draft, parcel int32, content llsd.Value) error {
	return d.SetEnvironment(parcel, func(e *environment.Environment) error {
		return e.Apply(llsd.Map{"type": llsd.String("sky"), "content": content}, environment.AllTracks)
	})
}

func divide(d land.Draft, parcels int) ([]int32, error) {
	return d.Replot(slices.Repeat([]uuid.UUID{d.By.ID}, parcels), func(x, y int) int { return min(128*y+x, parcels-1) })
}

func TestLand(t *testing.T) {
	t.Parallel()
	hold(t,
		edge{"parcels", 4096, "4,096 parcels", onLand(func(d land.Draft, n int) error { return only(divide(d, n)) })},
		edge{"a parcel's list", 300, "list is full", onLand(func(d land.Draft, n int) error {
			return counted(0, func(int) error { return d.Ban(1, uuid.New()) })(n)
		})},
		edge{"an address", 255, "255 characters", onLand(func(d land.Draft, n int) error {
			return d.SetOptions(1, func(o *land.Options) { o.MusicURL = "http://a.example/" + xs(n-17) })
		})},
		edge{"managers", 20, "list is full", enrolling(land.Managers)},
		edge{"allowed groups", 63, "list is full", enrolling(land.AllowedGroups)},
		edge{"allowed people", 5000, "list is full", enrolling(land.Allowed)},
		edge{"banned people", 5000, "list is full", enrolling(land.Banned)},
		edge{"avatars", 10_000, "range", onLand(func(d land.Draft, n int) error {
			return d.Configure(func(e *land.Estate) { e.AgentLimit = int32(n) })
		})},
		edge{"a day's seconds", 168 * 3600, "168 hours", onLand(func(d land.Draft, n int) error {
			return d.SetEnvironment(land.WholeRegion, func(e *environment.Environment) error { e.Length = int32(n); return nil })
		})},
		edge{"a sky's KiB", 255, "256 KiB", onLand(func(d land.Draft, n int) error { return setSky(d, land.WholeRegion, llsd.String(xs(n*kib))) })},
		edge{"a sky's depth", 62, "nested too deep", onLand(func(d land.Draft, n int) error {
			deep, _ := llsd.ParseNotation([]byte(nested(n-1, "[", "]"))) // it is within LLSD's own limit
			return setSky(d, land.WholeRegion, deep)
		})},
		edge{"a region's full skies", 64, "no room for more day cycles", onLand(func(d land.Draft, n int) error {
			parcels, err := divide(d, n)
			for i := 0; i < len(parcels) && err == nil; i++ {
				err = setSky(d, parcels[i], llsd.String(xs(255*kib)))
			}
			return err
		})},
	)
}

func TestWhatLandCuts(t *testing.T) {
	t.Parallel()
	parcel := func(change func(land.Draft) error) *land.Parcel {
		owner := someone()
		return verify.Must(land.New(atlas.Region{Name: "Home", Size: 256, Owner: owner.ID}).Edit(owner, time.Now(), change))(t).Parcel(1)
	}
	described := func(n int) *land.Parcel {
		return parcel(func(d land.Draft) error {
			return d.SetOptions(1, func(o *land.Options) { o.Name, o.Description = letters(n), letters(n) })
		})
	}
	trim(t,
		cut{"a parcel's name", 63, func(n int) int { return utf8.RuneCountInString(described(n).Name) }},
		cut{"its description", 255, func(n int) int { return utf8.RuneCountInString(described(n).Description) }},
		cut{"minutes until an object is returned", 7 * 24 * 60, func(n int) int {
			return int(parcel(func(d land.Draft) error { return d.SetAutoReturn(1, int32(n)) }).AutoReturn)
		}},
	)
}

func TestTheMapsAnswersAreCut(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t).Server.Grid
	mapOf := func(regions int) *worldmap.Map {
		entries := make([]worldmap.Entry, regions)
		for i := range entries {
			entries[i] = worldmap.Entry{Cell: atlas.Cell{X: uint32(i), Y: 40}, Size: 256}
		}
		m := worldmap.New(worldmap.Config{Atlas: g.Atlas, Estates: g.Estates, DB: g.DB, Presence: g.Presence})
		m.Add(worldmap.Source{
			Within: func(context.Context, atlas.Cell, atlas.Cell) ([]worldmap.Entry, error) { return entries, nil },
			Search: func(context.Context, agent.Session, string) ([]worldmap.Entry, error) { return entries, nil },
		})
		return m
	}
	trim(t,
		cut{"an area", 4096, func(n int) int {
			return len(verify.Must(mapOf(n).Within(t.Context(), atlas.Cell{}, atlas.Cell{X: 5000, Y: 40}))(t))
		}},
		cut{"a search", 100, func(n int) int { return len(verify.Must(mapOf(n).Search(t.Context(), agent.Session{}, "Far"))(t)) }},
	)
}

func TestMedia(t *testing.T) {
	t.Parallel()
	show := func(m prim.Media) error { return box(uuid.Nil).Root().SetMedia(prim.FaceMedia{&m}, uuid.Nil) }
	hold(t,
		edge{"an address", 1024, prim.ErrMediaBounds.Error(), func(n int) error { return show(prim.Media{HomeURL: "data:" + xs(n-5)}) }},
		edge{"patterns", 64, prim.ErrMediaBounds.Error(), func(n int) error { return show(prim.Media{Whitelist: slices.Repeat([]string{"a"}, n)}) }},
	)
}

func TestLinking(t *testing.T) {
	t.Parallel()
	at := func(x int) *prim.Object { return prim.NewObject(uuid.Nil, prim.Box, mgl32.Vec3{float32(x)}) }
	hold(t,
		edge{"prims", 1024, "at most 1024 prims", func(n int) error { return at(0).CanLink(slices.Repeat([]*prim.Object{at(1)}, n-1)) }},
		edge{"metres", 1024, "at most 1024 m", func(n int) error { return at(0).CanLink([]*prim.Object{at(n)}) }},
	)
}
