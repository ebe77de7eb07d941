package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const wornPrims, skull, saleOfCopies = 10, 2, 2

// overrider polls its wearer's state four times a second and listens for commands, as most
// animation overriders do.
const overrider = `string last;
default {
	state_entry() { llOwnerSay("started"); }
	attach(key wearer) { if (wearer) { llListen(9, "", wearer, ""); llSetTimerEvent(0.25); llOwnerSay("worn"); } }
	timer() { string now = llGetAnimation(llGetOwner()); if (now != last) last = now; }
	listen(integer channel, string name, key id, string text) { llOwnerSay(last); }
}`

// adorn has the first bots of the crowd each buy a free copy of a scripted object, and leave.
func (g *grid) adorn(ctx context.Context, bots int) error {
	model, err := g.makeModel(ctx)
	if err != nil {
		return fmt.Errorf("making an attachment: %w", err)
	}
	var till sync.Mutex // OpenSimulator takes an object off sale while it copies it
	first := len(g.attachments)
	g.attachments = append(g.attachments, make([]uuid.UUID, max(bots-first, 0))...)
	err = inParallel(len(g.attachments)-first, loginsAtOnce, func(i int) error {
		v, err := g.arrive(ctx, 1+first+i)
		if err != nil {
			return err
		}
		defer leave(ctx, v.Viewer)
		till.Lock()
		bought, err := viewer.Ask[*msg.UpdateCreateInventoryItem](ctx, v.Viewer, &msg.ObjectBuy{
			AgentData:  msg.ObjectBuyAgentData{CategoryID: v.Login.Folder(object)},
			ObjectData: []msg.ObjectBuyObjectData{{ObjectLocalID: model.ID, SaleType: saleOfCopies}},
		}, nil)
		if till.Unlock(); err == nil {
			g.attachments[first+i] = bought.InventoryData[0].ItemID
		}
		return err
	})
	return errors.Join(err, g.clearAway(ctx, model))
}

func (g *grid) makeModel(ctx context.Context) (root viewer.Object, err error) {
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
	v.Send(&msg.ObjectSaleInfo{ObjectData: []msg.ObjectSaleInfoObjectData{{LocalID: root.ID, SaleType: saleOfCopies}}})
	return root, g.addScript(ctx, root, overrider)
}
