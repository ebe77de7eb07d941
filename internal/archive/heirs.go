package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// These match an owner or a last owner, and an item's asset, in an object's XML.
var (
	writtenOwner = regexp.MustCompile(`OwnerID>\s*<(?:UUID|Guid)>([[:xdigit:]-]{36})`)
	writtenAsset = regexp.MustCompile(`<AssetID>\s*<(?:UUID|Guid)>([[:xdigit:]-]{36})`)
)

// replaceIDs leaves every other byte as it is.
func replaceIDs(data []byte, pattern *regexp.Regexp, with map[uuid.UUID]uuid.UUID) {
	if len(with) == 0 {
		return
	}
	for _, match := range pattern.FindAllSubmatch(data, -1) {
		old, _ := uuid.ParseBytes(match[1]) // the nil id is never replaced
		if id, found := with[old]; found {
			copy(match[1], id.String())
		}
	}
}

// get returns an asset as it is to be stored.
func (c *cargo) get(id uuid.UUID) (asset.Asset, error) {
	carried := c.crates[id]
	data, err := c.bundle.read(carried.entry)
	if carried.kind == asset.Object {
		replaceIDs(data, writtenOwner, c.heirs)
		replaceIDs(data, writtenAsset, c.apart)
	}
	return asset.Asset{ID: id, Type: carried.kind, Data: data}, err
}

// storedForm returns a staged object as it is to be stored.
func (c *cargo) storedForm(e entry) ([]byte, error) {
	data, err := c.bundle.read(e)
	if err != nil || len(c.apart)+len(c.heirs) == 0 {
		return data, err
	}
	o, err := prim.Unmarshal(data)
	if err != nil {
		return nil, err
	}
	for _, p := range o.Prims {
		for i, item := range p.Contents {
			p.Contents[i].AssetID = cmp.Or(c.apart[item.AssetID], item.AssetID)
		}
	}
	// Last owners must agree with those within the items, which would otherwise rez as if they had been lent.
	whole := o.Whole()
	for _, set := range slices.Concat(whole.Prims, whole.Contents) {
		set.LastOwnerID = cmp.Or(c.heirs[set.LastOwnerID], set.LastOwnerID)
	}
	return o.Marshal(), nil
}

// setApart gives a new id to each object that the grid has with other bytes, as when it names
// another owner: the grid's would rez as a gift does, with a next owner's rights.
func (c *cargo) setApart(ctx context.Context, q store.Querier) error {
	seen := map[uuid.UUID]bool{}
	var settle func(id uuid.UUID, depth int) error
	settle = func(id uuid.UUID, depth int) error {
		if seen[id] || c.crates[id].kind != asset.Object || depth > maxNesting {
			return nil
		}
		seen[id] = true
		carried, err := c.get(id)
		for _, match := range writtenAsset.FindAllSubmatch(carried.Data, -1) {
			if held, _ := uuid.ParseBytes(match[1]); err == nil {
				err = settle(held, depth+1)
			}
		}
		if err != nil {
			return err
		}
		replaceIDs(carried.Data, writtenAsset, c.apart)
		stored, err := asset.GetTx(ctx, q, id)
		if errors.Is(err, asset.ErrNotFound) {
			return nil
		} else if err == nil && !bytes.Equal(stored.Data, carried.Data) {
			c.apart[id] = uuid.NewSHA1(id, carried.Data)
			c.put(c.apart[id], c.crates[id])
			delete(c.crates, id)
		}
		return err
	}
	for _, id := range c.order {
		if err := settle(id, 0); err != nil {
			return err
		}
	}
	return nil
}
