// Package scratch runs scripts in a region that is stored nowhere, on a fake clock and with no
// network. It serves "skerry script run" and tests.
package scratch

import (
	"context"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/terrain"
)

// A Region has no goroutine: its caller's moves it on.
type Region struct {
	*region.Region
	Scripts  *world.Scripts
	Services *world.Services
	// Owner owns the region and what is made in it.
	Owner uuid.UUID

	assets shelf
}

type shelf map[uuid.UUID]asset.Asset

func (s shelf) Get(_ context.Context, id uuid.UUID) (asset.Asset, error) {
	if found, ok := s[id]; ok {
		return found, nil
	}
	return asset.Asset{}, asset.ErrNotFound
}

// Show stands in for every viewer.
type Show func(to uuid.UUID, notice world.Notice)

// Show is part of world.Viewers, as are the methods that follow.
func (show Show) Show(_ *region.Tx, to uuid.UUID, notice world.Notice) { show(to, notice) }
func (show Show) ShowAll(_ *region.Tx, notice world.Notice)            { show(uuid.Nil, notice) }
func (Show) CameBy(*region.Tx, uuid.UUID) travel.Means                 { return travel.ByTeleport }
func (Show) Lens(*region.Tx, uuid.UUID) (angle, aspect float32)        { return math.Pi / 2, 2 }
func (Show) Camera(*region.Tx, uuid.UUID) (mgl32.Vec3, mgl32.Quat) {
	return mgl32.Vec3{}, mgl32.QuatIdent()
}

// New returns an empty region. Chat that is said aloud is shown too, as a Line for nobody.
func New(show Show) *Region {
	r := &Region{Owner: uuid.New(), assets: shelf{}}
	info := atlas.Region{ID: uuid.New(), Name: "Scratch", Cell: atlas.Cell{X: 1000, Y: 1000}, Size: atlas.CellSize, Owner: r.Owner}
	r.Region = region.New(region.Config{Info: info, Terrain: terrain.Island(info.Size, 1)})
	r.Services = &world.Services{Assets: r.assets, Metrics: world.NewMetrics(nil), Inline: true, GridName: info.Name}
	r.Do(func(tx *region.Tx) {
		r.Scripts = world.Attach(tx, r.Services, show)
		tx.Events().Chat.Listen(func(_ *region.Tx, chat region.Chat) { show(uuid.Nil, world.Line(chat)) })
	})
	return r
}

// Item stores an asset, and returns an item for it that may be put in a prim.
func (r *Region) Item(name string, kind asset.Type, data string) prim.Item {
	id := uuid.New()
	r.assets[id] = asset.Asset{ID: id, Type: kind, Name: name, Data: []byte(data)}
	return prim.Item{ID: uuid.New(), AssetID: id, Name: name, AssetType: int8(kind), InventoryType: int8(kind), Permissions: permission.New(r.Owner)}
}

// Build puts a box in the middle of the region, and then the items in the box.
func (r *Region) Build(items ...prim.Item) (o *prim.Object, err error) {
	o = prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{128, 128, 40})
	for _, item := range items {
		if err := o.Root().AddItem(item); err != nil {
			return nil, err
		}
	}
	r.Do(func(tx *region.Tx) { tx.AddObject(o, region.Loaded) })
	return o, nil
}

// Settle moves the region on until its scripts have nothing left to do, which it reports, or until
// so much time has passed on its clock or ctx ends.
func (r *Region) Settle(ctx context.Context, limit time.Duration) (idle bool) {
	for passed := time.Duration(0); !idle && passed < limit && ctx.Err() == nil; passed += region.TickInterval {
		r.Step()
		r.Do(func(tx *region.Tx) {
			_, waits, _ := r.Scripts.NextWork(tx)
			idle = !waits && !r.Scripts.Busy(tx)
		})
	}
	return idle
}
