package world

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineGiving(l functions) {
	l.Void("llGiveInventory", func(c call) { c.give(c.prim, c.ID(0), "", lsl.List{lsl.String(c.Text(1))}) })
	l.Void("llGiveInventoryList", func(c call) { c.give(c.prim, c.ID(0), cmp.Or(c.Text(1), "New Folder"), c.List(2)) })
	l.Int("llGiveAgentInventory", func(c call) int32 {
		const given, badOptions, noTarget, noItems = 0, -1, -2, -4
		switch {
		case len(c.List(3))%2 != 0:
			return badOptions
		case c.tx.Avatar(c.ID(0)) == nil || c.npcs[c.ID(0)] != nil:
			return noTarget
		case !slices.ContainsFunc(c.List(2), func(name lsl.Value) bool {
			item := c.prim.ItemNamed(name.String())
			return item != nil && c.goesInFolder(item, c.ID(0))
		}):
			return noItems
		case len(c.List(3)) > 0:
			c.lacks("TRANSFER_DEST")
		}
		c.give(c.prim, c.ID(0), cmp.Or(c.Text(1), "New Folder"), c.List(2))
		return given
	})
	l.Void("osGiveLinkInventory", func(c call) { c.give(c.link(c.Int(0)), c.ID(1), "", lsl.List{lsl.String(c.Text(2))}) })
	l.Void("osGiveLinkInventoryList", func(c call) { c.give(c.link(c.Int(0)), c.ID(1), cmp.Or(c.Text(2), "New Folder"), c.List(3)) })
	l.Void("llRemoteLoadScriptPin", func(c call) {
		target, item := c.tx.Prim(c.ID(0)), c.itemNamed(c.Text(1), asset.Script)
		switch {
		case item == nil:
		case target == nil || target == c.prim || target.Object.Owner() != c.owner():
			c.Complain("llRemoteLoadScriptPin needs another prim of the same owner.")
		case c.Int(2) == 0 || target.Details().ScriptPin != c.Int(2):
			c.Complain("llRemoteLoadScriptPin was given the wrong pin.")
		case c.paced(stocking):
			if old := target.ItemNamed(item.Name); old != nil && old.IsScript() && old.Permissions.Owner.Has(permission.Copy) {
				target.RemoveItem(old.ID)
			}
			c.starting = start{Number: c.Int(4)}
			c.report(c.hand(c.prim, *item, target, c.Bool(3)))
			c.starting = start{}
		}
	})
}

func (c call) goesInFolder(item *prim.Item, recipient uuid.UUID) bool {
	rights := item.Permissions.Owner
	return rights.Has(permission.Copy) && (recipient == c.owner() || rights.Has(permission.Transfer))
}

// give passes items of a prim, which may be nil, to another prim or to a person. A folder's worth
// goes without those that cannot be copied or may not change hands.
func (c call) give(from *prim.Prim, to uuid.UUID, folder string, names lsl.List) {
	target, pace, recipient := c.tx.Prim(to), giving, to
	if target != nil {
		pace, recipient = stocking, target.Object.Owner()
	}
	if from == nil || to == uuid.Nil || c.npcs[to] != nil || !c.paced(pace) {
		return
	}
	var items []uuid.UUID
	withheld := 0
	for _, name := range names {
		if !c.Afford(ruleFuel + len(items)) {
			return
		}
		switch item := from.ItemNamed(name.String()); {
		case item == nil:
			c.notFound("item", name.String())
		case folder != "" && !c.goesInFolder(item, recipient):
			if withheld++; withheld == len(names) {
				c.Complain(c.Function().Name + " gives only items that may be copied and passed on.")
			}
		case target == nil:
			if !slices.Contains(items, item.ID) {
				items = append(items, item.ID)
			}
		case !c.Afford(ruleFuel*(len(target.Contents)+len(from.Contents))) || !c.report(mayStock(c.owner(), item, target)):
			return
		default:
			c.report(c.hand(from, *item, target, false))
		}
	}
	if giver := c.speaker(from); items != nil {
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error {
			return g.Give(ctx, r, giver, items, to, folder)
		})
	}
}

func mayStock(giver uuid.UUID, item *prim.Item, target *prim.Prim) error {
	if target.Object.Root().Details().AllowDrop && !item.IsScript() {
		return nil
	}
	return region.MayModify(permission.Actor{ID: giver}, target.Object)
}

// hand copies an item to another prim, or moves one that cannot be copied. Both prims are stored together.
func (c call) hand(from *prim.Prim, item prim.Item, to *prim.Prim, running bool) error {
	was, leaving := item.ID, func(p *prim.Prim) bool { a := c.tx.Wearer(p.Object); return a != nil && a.Departing() }
	switch {
	case to.Object.Owner() != c.owner() && !item.Permissions.Owner.Has(permission.Transfer):
		return agent.Refusal("That item may not change hands.")
	case leaving(from) || leaving(to): // what is worn has been copied for the journey already
		return agent.Refusal("That cannot be done while the wearer is leaving the region.")
	}
	if err := cmp.Or(c.tx.MayShift(item.Permissions, from), c.tx.MayStock(item.Permissions, to)); err != nil {
		return err
	}
	item.ID, item.State, item.ForeignState, item.CreatedAt = uuid.New(), "", "", c.engine.Now().Unix()
	item.Stopped = item.IsScript() && !running
	copies := item.Permissions.Owner.Has(permission.Copy)
	item.Permissions = item.Permissions.PassedTo(to.Object.Owner())
	if err := to.AddItem(item); err != nil {
		return err
	}
	c.tx.ChangePrim(to, region.Stocking(permission.Actor{ID: c.owner()}, to))
	if !copies {
		c.removeItem(from, was)
	}
	return nil
}
