package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const wornPrims, skull = 10, 2

// overrider polls its wearer's state four times a second and listens for commands, as most
// animation overriders do.
const overrider = `string last;
default {
	state_entry() { llOwnerSay("started"); }
	attach(key wearer) { if (wearer) { llListen(9, "", wearer, ""); llSetTimerEvent(0.25); llOwnerSay("worn"); } }
	timer() { string now = llGetAnimation(llGetOwner()); if (now != last) last = now; }
	listen(integer channel, string name, key id, string text) { llOwnerSay(last); }
}`

// adorn has the first bots of the crowd each take a copy of a scripted object, put it on and leave.
func (g *grid) adorn(ctx context.Context, bots int) error {
	model, err := g.makeModel(ctx)
	if err != nil {
		return fmt.Errorf("making an attachment: %w", err)
	}
	first := g.adorned
	g.adorned = max(first, bots)
	err = inParallel(g.adorned-first, loginsAtOnce, func(i int) error {
		v, err := g.arrive(ctx, 1+first+i)
		if err != nil {
			return err
		}
		defer leave(ctx, v)
		item, err := take(ctx, v, viewer.ToCopy, model)
		if err != nil {
			return err
		}
		v.Send(v.Wearing(item, skull))
		return hear(ctx, v, "worn", 1)
	})
	return errors.Join(err, g.clearAway(ctx, model))
}

func (g *grid) makeModel(ctx context.Context) (root viewer.Object, err error) {
	const everyone, nextOwner, copyable = 0x8, 0x10, 0x8000
	v := g.builder
	cubes, err := g.cubes(ctx, wornPrims)
	if err != nil {
		return root, err
	}
	v.Send(viewer.Linking(cubes))
	err = v.Until(ctx, func() bool {
		cubes = slices.DeleteFunc(cubes, func(o viewer.Object) bool {
			now, _ := v.Object(o.FullID)
			return now.ParentID != 0
		})
		return len(cubes) == 1
	})
	if err != nil {
		return root, err
	}
	root = cubes[0]
	v.Send(&msg.ObjectPermissions{ObjectData: []msg.ObjectPermissionsObjectData{
		{ObjectLocalID: root.ID, Field: nextOwner, Set: 1, Mask: copyable}, {ObjectLocalID: root.ID, Field: everyone, Set: 1, Mask: copyable},
	}})
	return root, g.addScript(ctx, root, overrider)
}
