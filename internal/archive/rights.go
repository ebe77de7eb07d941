package archive

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// maxNesting is how deep within objects a resident's rights are looked for. What lies deeper stays.
const maxNesting = 8

// rights decide what a resident may have in a file, where no permission holds: what they made, and
// what they may copy, modify and give away if it is also theirs to export or was made on another
// grid, where nearly nothing has that right. The nil value is the operator's, and allows all.
type rights struct {
	resident uuid.UUID
	q        store.Querier
	people   account.Lookup
	open     map[uuid.UUID]bool // the assets of items that were allowed
	// judged keeps boxes that hold many copies of boxes from being opened once for each path.
	judged map[container]bool
}

type container struct {
	asset uuid.UUID
	held  permission.Set
	flags uint32
	depth int
}

func rightsOf(resident uuid.UUID, q store.Querier) *rights {
	if resident == uuid.Nil {
		return nil
	}
	return &rights{resident, q, account.NewLookup(q), map[uuid.UUID]bool{}, map[container]bool{}}
}

// opens reports whether an asset may be saved even if it is not public.
func (r *rights) opens(id uuid.UUID) bool { return r == nil || r.open[id] }

// allowsPart looks at one part of a thing, as if it held nothing.
func (r *rights) allowsPart(ctx context.Context, p permission.Set) (bool, error) {
	if p.CreatorID == r.resident || p.Base.Has(permission.All) {
		return true, nil
	}
	creator, err := r.people.Find(ctx, p.CreatorID)
	return p.Base.Has(permission.Full) && (creator.ID == uuid.Nil || creator.IsVisitor()), err
}

func (r *rights) allowsObject(ctx context.Context, o *prim.Object) (bool, error) {
	if r == nil || o.Owner() != r.resident {
		return r == nil, nil
	}
	return r.allowsObjects(ctx, 0, o)
}

func (r *rights) allowsObjects(ctx context.Context, depth int, objects ...*prim.Object) (bool, error) {
	var contents []inventory.Item
	for _, o := range objects {
		for _, p := range o.Prims {
			if allowed, err := r.allowsPart(ctx, p.Permissions); !allowed || err != nil {
				return false, err
			}
			for i := range p.Contents {
				contents = append(contents, building.AsInventory(p.ID, &p.Contents[i]))
			}
		}
	}
	return r.allowsItems(ctx, depth, contents...)
}

func (r *rights) allowsItems(ctx context.Context, depth int, items ...inventory.Item) (bool, error) {
	if r == nil {
		return true, nil
	}
	for _, item := range items {
		if !item.HasAsset() {
			continue
		}
		allowed, err := r.allowsPart(ctx, item.Permissions)
		if allowed && err == nil && slices.Contains([]asset.Type{asset.Object, asset.Notecard}, item.AssetType) {
			allowed, err = r.allowsInside(ctx, depth+1, item)
		}
		if !allowed || err != nil {
			return false, err
		}
		if t, _ := asset.TypeOf(ctx, r.q, item.AssetID); t == item.AssetType { // an item from elsewhere may claim any type
			r.open[item.AssetID] = true
		}
	}
	return true, nil
}

func (r *rights) allowsInside(ctx context.Context, depth int, item inventory.Item) (allowed bool, err error) {
	key := container{item.AssetID, item.Permissions, item.Flags, depth}
	allowed, judged := r.judged[key]
	if !judged {
		allowed, err = r.lookInside(ctx, depth, item)
		r.judged[key] = allowed
	}
	return allowed, err
}

func (r *rights) lookInside(ctx context.Context, depth int, item inventory.Item) (bool, error) {
	stored, err := asset.GetTx(ctx, r.q, item.AssetID)
	if errors.Is(err, asset.ErrNotFound) {
		return true, nil
	} else if err != nil || depth > maxNesting {
		return false, err
	}
	if stored.Type == asset.Notecard {
		card, _ := format.ParseNotecard(stored.Data) // a damaged one opens nothing
		for i, embedded := range card.Items {
			card.Items[i] = embedded.PassedTo(r.resident)
		}
		return r.allowsItems(ctx, depth, card.Items...)
	}
	objects, _ := prim.ReadXML(stored.Data)
	if objects == nil { // who made a damaged one cannot be told
		return false, nil
	}
	item.Unfold(prim.WholeOf(objects...))
	return r.allowsObjects(ctx, depth, objects...)
}
