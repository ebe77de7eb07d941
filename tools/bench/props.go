package main

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/viewer"
)

// Props are the objects that a subject makes for its own use, and clears away.

// made returns the prims that a request of the builder's brings. Both servers give rising local ids.
func (g *grid) made(ctx context.Context, count int, request func() error) (fresh []viewer.Object, err error) {
	region, newest := g.builder.Region(), uint32(0)
	if old := region.Prims(); len(old) > 0 {
		newest = old[len(old)-1].ID
	}
	if err := request(); err != nil {
		return nil, err
	}
	for len(fresh) < count && ctx.Err() == nil {
		g.pause()
		fresh = slices.DeleteFunc(region.Prims(), func(o viewer.Object) bool { return o.ID <= newest })
	}
	return fresh, ctx.Err()
}

// cubes hang in the air to the builder's south, in layers of a hundred.
func (g *grid) cubes(ctx context.Context, count int) ([]viewer.Object, error) {
	corner := g.builder.Self().Position.Add(mgl32.Vec3{-5, -12, 5})
	return g.made(ctx, count, func() error {
		for i := range count {
			cube := viewer.NewCube(corner.Add(mgl32.Vec3{float32(i % 10), float32(i / 10 % 10), float32(i / 100)}).Add(g.within(0.4, 0.4, 0.4)))
			cube.ObjectData.AddFlags = 0
			if g.builder.Send(cube); i%inFlight == inFlight-1 {
				g.pause()
			}
		}
		return nil
	})
}

// clearAway deletes objects, so that they burden no later subject.
func (g *grid) clearAway(ctx context.Context, objects ...viewer.Object) error {
	const perMessage = 200
	for some := range slices.Chunk(objects, perMessage) {
		g.builder.Send(viewer.Derezzing(viewer.ToTrash, some...))
	}
	return g.builder.Until(ctx, func() bool {
		return !slices.ContainsFunc(objects, func(o viewer.Object) bool {
			_, there := g.builder.Object(o.FullID)
			return there
		})
	})
}
