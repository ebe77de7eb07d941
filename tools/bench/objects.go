package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// Prims are built in clusters, one to a layer of the air, so that none is in an avatar's way. The
// count stays within what Skerry lets one user rez in a burst; a larger scene is made of copies.
const clusters, primsPerCluster, lowestLayer, layerHeight = 10, 50, 50, 6

func awaitPrims(ctx context.Context, v *viewer.Viewer, prims int) error {
	if err := v.Until(ctx, func() bool { return v.Region().PrimCount() >= prims }); err != nil {
		return fmt.Errorf("with %d of %d prims: %w", v.Region().PrimCount(), prims, err)
	}
	return nil
}

func (g *grid) objects(ctx context.Context, scale int) error {
	err := g.build(ctx)
	if err == nil && scale > 1 {
		err = g.copy(ctx, scale-1)
	}
	if err != nil {
		return err
	}
	return errors.Join(g.edit(ctx, 1), g.edit(ctx, min(5*scale, 50)), g.download(ctx))
}

func (g *grid) within(x, y, z float32) mgl32.Vec3 {
	return mgl32.Vec3{x * (g.dice.Float32() - 0.5), y * (g.dice.Float32() - 0.5), z * (g.dice.Float32() - 0.5)}
}

func (g *grid) build(ctx context.Context) error {
	return g.time(fmt.Sprintf("build %d prims beside %d", clusters*primsPerCluster, g.prims), func() error {
		for layer := range clusters {
			centre := mgl32.Vec3{128, 128, lowestLayer + layerHeight*(float32(layer)+0.5)}.Add(g.within(80, 80, 0))
			for range primsPerCluster {
				cube := viewer.NewCube(centre.Add(g.within(12, 12, 2)))
				cube.ObjectData.AddFlags, cube.ObjectData.Scale = 0, mgl32.Vec3{2.5, 2.5, 1}.Add(g.within(3, 3, 0))
				g.builder.Send(cube)
				g.prims++
				if err := awaitPrims(ctx, g.builder, g.prims-inFlight); err != nil {
					return err
				}
			}
		}
		return awaitPrims(ctx, g.builder, g.prims)
	})
}

// copy links each of the newest clusters, and copies them all so many times.
func (g *grid) copy(ctx context.Context, times int) error {
	v := g.builder
	var links [clusters][]viewer.Object
	newest := v.Region().Prims()[g.prims-clusters*primsPerCluster:]
	for _, o := range newest {
		layer := int(o.Position.Z()-lowestLayer) / layerHeight
		links[layer] = append(links[layer], o)
	}
	for _, cluster := range links {
		v.Send(viewer.Linking(cluster))
	}
	var duplicate msg.ObjectDuplicate
	if err := v.Until(ctx, func() bool {
		duplicate.ObjectData = nil
		for _, o := range newest {
			if now, _ := v.Object(o.FullID); now.ParentID == 0 {
				duplicate.ObjectData = append(duplicate.ObjectData, msg.ObjectDuplicateObjectData{ObjectLocalID: now.ID})
			}
		}
		return len(duplicate.ObjectData) == clusters
	}); err != nil {
		return fmt.Errorf("linking: %w", err)
	}
	return g.time(fmt.Sprintf("copy linked objects to make %d prims, and see them", times*len(newest)), func() error {
		for range times {
			duplicate.SharedData.Offset = g.within(40, 40, 4)
			v.Send(&duplicate)
			g.prims += len(newest)
		}
		return awaitPrims(ctx, v, g.prims)
	})
}

// edit moves a selection to just above the builder, and waits to see all of it in its new place.
func (g *grid) edit(ctx context.Context, selected int) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second) // so that a lost update costs only this row
	defer cancel()
	v := g.builder
	prims := slices.DeleteFunc(v.Region().Prims(), func(o viewer.Object) bool { return o.ParentID != 0 })
	return g.timeEach(fmt.Sprintf("move %d of the objects among %d prims", selected, g.prims), 15, g.pause, func(int) error {
		var move msg.MultipleObjectUpdate
		first, places := g.dice.IntN(len(prims)-selected+1), make([]mgl32.Vec3, selected)
		for i := range places {
			places[i] = v.Self().Position.Add(mgl32.Vec3{0, 0, 15}).Add(g.within(10, 10, 0))
			move.ObjectData = append(move.ObjectData, viewer.Moving(prims[first+i], places[i]).ObjectData...)
		}
		v.Send(&move)
		moved := 0
		return v.Until(ctx, func() bool {
			for ; moved < selected; moved++ {
				if o, _ := v.Object(prims[first+moved].FullID); o.Position != places[moved] {
					return false
				}
			}
			return true
		})
	})
}

func (g *grid) download(ctx context.Context) error {
	options := g.options(g.Builder)
	options.Cache = new(viewer.Cache)
	for _, cache := range []string{"an empty", "a full"} {
		row := fmt.Sprintf("log in and see %d prims, with %s cache, at 3 Mbit/s", g.prims, cache)
		if err := g.timeEach(row, 1, func() { leave(ctx, g.builder) }, func(int) (err error) {
			if g.builder, err = viewer.Login(ctx, options); err != nil {
				return err
			}
			return awaitPrims(ctx, g.builder, g.prims)
		}); err != nil {
			return err
		}
	}
	return nil
}
