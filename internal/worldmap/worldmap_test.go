package worldmap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// newMap has one region, at 1000,1000.
func newMap(t testing.TB, size uint32, objects ...*prim.Object) (*Map, atlas.Region) {
	db := storetest.Open(t)
	m := New(Config{
		URL: "http://grid.example", Atlas: atlas.NewDirectory(db), Estates: estate.NewStore(db), DB: db, Assets: asset.NewStore(db),
		Objects: func(_ context.Context, _ uuid.UUID, use func(*prim.Object)) error {
			for _, o := range objects {
				use(o)
			}
			return nil
		},
	})
	var painting sync.WaitGroup
	painting.Go(func() { m.Paint(t.Context()) })
	t.Cleanup(painting.Wait)
	return m, verify.Sure(m.config.Atlas.Add(t.Context(), atlas.Region{Name: "Home", Cell: atlas.Cell{X: 1000, Y: 1000}, Size: size}))
}

func isRed(c color.Color) bool {
	red, green, _, _ := c.RGBA()
	return red > 0x9000 && green < 0x4000
}

func TestOtherGridsShowWhereOursDoesNot(t *testing.T) {
	m, home := newMap(t, 256)
	flag := image.NewRGBA(image.Rect(0, 0, 2, 2)) // red in the north-west
	flag.SetRGBA(0, 0, color.RGBA{255, 0, 0, 255})
	others := []Entry{
		{Name: "Rival", Cell: atlas.Cell{X: 999, Y: 999}, Size: 512},
		{Name: "Neighbour", Cell: atlas.Cell{X: 1002, Y: 1000}, Size: 512, Picture: func(context.Context) image.Image { return flag }},
	}
	down := errors.New("that grid is down")
	m.Add(Source{Search: func(context.Context, agent.Session, string) ([]Entry, error) { return nil, down }})
	m.Add(Source{Within: func(context.Context, atlas.Cell, atlas.Cell) ([]Entry, error) { return others, nil }})

	if shown := verify.Sure(m.Within(t.Context(), home.Cell, atlas.Cell{X: 1003, Y: 1003})); len(shown) != 2 || shown[1].Name != "Neighbour" {
		t.Error(shown)
	}
	tile := verify.Sure(jpeg.Decode(bytes.NewReader(verify.Sure(m.pictureAt(t.Context(), "map-3-1000-1000-objects.jpg", false)).jpeg)))
	if !isRed(tile.At(160, 160)) || isRed(tile.At(160, 224)) || isRed(tile.At(224, 160)) {
		t.Error("the neighbour's picture is misplaced")
	}
	for text, want := range map[string]struct {
		found int
		err   error
	}{"home": {1, down}, "GRID.example:home": {1, nil}, "grid.example:8002:home": {0, down}, "grid.example.org:home": {0, down}} {
		if found, err := m.Search(t.Context(), agent.Session{}, text); len(found) != want.found || !errors.Is(err, want.err) {
			t.Errorf("%s: %v, %v", text, found, err)
		}
	}
}

func painted(shape prim.Shape, at, size mgl32.Vec3, colour [4]uint8) *prim.Object {
	o := prim.NewObject(uuid.Nil, shape, at)
	o.Root().Scale, o.Root().Texture = size, prim.AllFaces(prim.Face{Color: colour})
	return o
}

func TestPrimsAreSeenFromAbove(t *testing.T) {
	red, blue, glass := [4]uint8{255, 0, 0, 255}, [4]uint8{0, 0, 255, 255}, [4]uint8{0, 0, 255, 20}
	slab, tube := mgl32.Vec3{20, 20, 1}, prim.Box
	tube.ProfileCurve = 0
	beam := painted(prim.Box, mgl32.Vec3{100, 100, 60}, mgl32.Vec3{40, 4, 1}, red)
	beam.Rotation = mgl32.QuatRotate(math.Pi/4, mgl32.Vec3{0, 0, 1})
	m, home := newMap(t, 256, beam,
		painted(tube, mgl32.Vec3{150, 150, 60}, slab, red),
		painted(prim.Box, mgl32.Vec3{150, 150, 50}, slab, blue),
		painted(prim.Box, mgl32.Vec3{150, 150, 70}, slab, glass),
		painted(prim.Box, mgl32.Vec3{150, 100, 1000}, slab, red),
		painted(prim.Box, mgl32.Vec3{128, 128, 10}, slab, red),
	)
	picture := verify.Sure(m.survey(t.Context(), home)).paint(image.Point{}, new(canvas))
	for at, want := range map[image.Point]bool{
		{110, 110}: true, {110, 90}: false, // along the beam, and across
		{150, 150}: true, {158, 158}: false, // on the disc, and on the slab under it
		{150, 100}: false, {128, 128}: false, // in the sky, and in the ground
	} {
		if got := picture.At(at.X, 255-at.Y); isRed(got) != want {
			t.Errorf("%v is %v", at, got)
		}
	}
}

func BenchmarkRedraw(b *testing.B) {
	for _, c := range []struct{ size, prims int }{{256, 0}, {256, 10_000}, {256, 100_000}, {1024, 0}, {4096, 0}} {
		b.Run(fmt.Sprintf("%d m, %d prims", c.size, c.prims), func(b *testing.B) {
			random, objects := rand.New(rand.NewPCG(1, 2)), make([]*prim.Object, c.prims)
			within := func(x, y, z float32) mgl32.Vec3 {
				return mgl32.Vec3{x * random.Float32(), y * random.Float32(), z * random.Float32()}
			}
			for i := range objects {
				objects[i] = painted(prim.Box, within(256, 256, 80), within(10, 10, 10), [4]uint8{200, 100, 50, 255})
			}
			m, home := newMap(b, uint32(c.size), objects...)
			for b.Loop() {
				if err := m.redraw(b.Context(), home.ID); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
