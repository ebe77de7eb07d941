package world

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const anyType = -1

func defineContents(l functions) {
	// These read one of the prim's items, or a blank one.
	named := func(c call) *prim.Item { return cmp.Or(c.prim.ItemNamed(c.Text(0)), &prim.Item{AssetType: anyType}) }
	l.Int("llGetInventoryType", func(c call) int32 { return int32(named(c).AssetType) })
	l.ID("llGetInventoryKey", func(c call) uuid.UUID { return openAsset(named(c)) })
	l.ID("llGetInventoryCreator", func(c call) uuid.UUID { return named(c).Permissions.CreatorID })
	l.ID("osGetInventoryLastOwner", func(c call) uuid.UUID { return named(c).Permissions.LastOwnerID })
	l.Int("llGetInventoryPermMask", func(c call) int32 { return maskOf(named(c).Permissions, c.Int(1)) })
	for _, name := range []string{"llGetInventoryDesc", "osGetInventoryDesc"} {
		l.Text(name, func(c call) string { return named(c).Description })
	}
	l.Text("llGetInventoryAcquireTime", func(c call) string {
		if item := named(c); item.ID != uuid.Nil {
			return time.Unix(item.CreatedAt, 0).UTC().Format(time.RFC3339)
		}
		return ""
	})
	l.Int("llGetInventoryNumber", func(c call) int32 { return int32(len(c.namesIn(c.prim, c.Int(0)))) })
	l.Text("llGetInventoryName", func(c call) string {
		if names, i := c.namesIn(c.prim, c.Int(0)), c.Int(1); i >= 0 {
			return names.At(i).String()
		}
		return ""
	})
	l.List("osGetInventoryNames", func(c call) lsl.List { return c.namesIn(c.prim, c.Int(0)) })
	l.List("osGetLinkInventoryNames", func(c call) lsl.List { return c.namesIn(c.link(c.Int(0)), c.Int(1)) })
	defineItemKeys(l)
	defineLinked(l, "llRemoveInventory", []string{"osRemoveLinkInventory"}, func(c call, p *prim.Prim, args lsl.List) {
		if item := p.ItemNamed(args[0].String()); item != nil {
			c.removeItem(p, item.ID)
		}
	})
}

// defineItemKeys has OpenSimulator's functions that know items by their own keys, or in other prims.
func defineItemKeys(l functions) {
	// find takes a name or an item's key. It returns a blank item if there is none.
	find := func(c call, p *prim.Prim, argument int) *prim.Item {
		if p == nil {
			return &prim.Item{}
		}
		return cmp.Or(p.Item(c.ID(argument)), p.ItemNamed(c.Text(argument)), &prim.Item{})
	}
	openItem := func(item *prim.Item) uuid.UUID {
		if item.Permissions.Owner.Has(fullRights) {
			return item.ID
		}
		return uuid.Nil
	}
	keys := func(c call, p *prim.Prim, kind int32, key func(*prim.Item) uuid.UUID) (all lsl.List) {
		for _, name := range c.namesIn(p, kind) {
			if id := key(p.ItemNamed(name.String())); c.Afford(ruleFuel) && id != uuid.Nil {
				all = append(all, lsl.ID(id))
			}
		}
		return all
	}
	linked := func(c call) *prim.Item { return find(c, c.link(c.Int(0)), 1) }
	l.Text("osGetInventoryName", func(c call) string { return find(c, c.prim, 0).Name })
	l.ID("osGetInventoryItemKey", func(c call) uuid.UUID { return openItem(find(c, c.prim, 0)) })
	l.List("osGetInventoryItemKeys", func(c call) lsl.List { return keys(c, c.prim, c.Int(0), openItem) })
	l.Text("osGetLinkInventoryName", func(c call) string { return linked(c).Name })
	l.Text("osGetLinkInventoryDesc", func(c call) string { return linked(c).Description })
	l.ID("osGetLinkInventoryItemKey", func(c call) uuid.UUID { return openItem(linked(c)) })
	l.ID("osGetLinkInventoryKey", func(c call) uuid.UUID {
		if item := linked(c); c.Int(2) == anyType || c.Int(2) == int32(item.AssetType) {
			return openAsset(item)
		}
		return uuid.Nil
	})
	l.List("osGetLinkInventoryItemKeys", func(c call) lsl.List { return keys(c, c.link(c.Int(0)), c.Int(1), openItem) })
	l.List("osGetLinkInventoryKeys", func(c call) lsl.List { return keys(c, c.link(c.Int(0)), c.Int(1), openAsset) })
}

func (c call) removeItem(p *prim.Prim, id uuid.UUID) {
	c.Burn(ruleFuel * len(p.Contents))
	p.RemoveItem(id)
	c.tx.ChangePrim(p, region.PrimContents)
}

// namesIn lists the items of one type in a prim, which may be nil.
func (c call) namesIn(p *prim.Prim, kind int32) (names lsl.List) {
	if p == nil {
		return nil
	}
	c.Burn(10 * len(p.Contents))
	for i := range p.Contents {
		if item := &p.Contents[i]; kind == anyType || kind == int32(item.AssetType) {
			names = append(names, lsl.String(item.Name))
		}
	}
	return names
}

const fullRights = permission.Copy | permission.Modify | permission.Transfer

// openAsset is an item's asset, unless its permissions keep that secret.
func openAsset(item *prim.Item) uuid.UUID {
	if item.Permissions.Owner.Has(fullRights) {
		return item.AssetID
	}
	return uuid.Nil
}

// shownAsset is how a script is told of an asset that a prim uses: by the name of its item, or by
// its key if the prim's owner has every right.
func shownAsset(p *prim.Prim, id uuid.UUID) string {
	if i := slices.IndexFunc(p.Contents, func(item prim.Item) bool { return item.AssetID == id }); i >= 0 {
		return p.Contents[i].Name
	} else if p.Permissions.Owner.Has(fullRights) {
		return id.String()
	}
	return lsl.NullKey
}

// assetNamed returns the asset of one of the prim's items, or the one whose key is given. It
// complains of a name that is neither, unless it is blank.
func (c call) assetNamed(name string, kind asset.Type) uuid.UUID {
	if item := c.prim.ItemNamed(name); item != nil && item.AssetType == int8(kind) {
		return item.AssetID
	}
	id := lsl.ParseKey(name)
	if id == uuid.Nil && name != "" && name != lsl.NullKey {
		c.notFound(kind.String(), name)
	}
	return id
}

// itemNamed returns one of the prim's items, or complains and returns nil.
func (c call) itemNamed(name string, kind asset.Type) *prim.Item {
	item := c.prim.ItemNamed(name)
	if item == nil || item.AssetType != int8(kind) {
		c.notFound(kind.String(), name)
		return nil
	}
	return item
}

func (c call) notFound(what, name string) {
	c.Complain(fmt.Sprintf("%s: the prim holds no %s called %.80q.", c.Function().Name, what, name))
}
