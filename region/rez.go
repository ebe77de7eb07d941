package region

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// One owner, with all their scripts, may rez this many objects a second, and in one burst.
	rezRate, rezBurst = 50, 1000
	// itemBudget bounds the contents of one owner's objects, unless they manage the estate. It
	// takes a count, so an object with only fewItems is left to the prim budget.
	itemBudget, fewItems = 200_000, 100
)

// The refusals of building.
const (
	ErrNoObject   = agent.Refusal("That object is no longer here.")
	ErrNotOwner   = agent.Refusal("That object is not yours.")
	ErrNoModify   = agent.Refusal("You may not modify that object.")
	ErrNoMove     = agent.Refusal("You may not move that object.")
	ErrNoCopy     = agent.Refusal("You may not copy that object, or something inside it.")
	ErrNoTransfer = agent.Refusal("That object, or something inside it, cannot change hands.")
	ErrWorn       = agent.Refusal("That cannot be done to an object that is being worn.")
	ErrRezRate    = agent.Refusal("You are rezzing too fast. Wait a few seconds and try again.")
)

// Rez adds new objects of one owner, all or none, if the land, the owner's budget and their rate
// allow. They are kept inside the region.
func (tx *Tx) Rez(objects ...*prim.Object) error {
	for _, o := range objects {
		o.Position = tx.confineObject(o, o.Position)
		tx.vetGroup(o)
	}
	if err := tx.MayRez(objects[0].Owner(), objects...); err != nil {
		return err
	}
	for _, o := range objects {
		tx.AddObject(o, Rezzed)
	}
	return nil
}

// Spilling returns the objects of a bundle that would stand on land closed to their owner, if its middle is open.
func (tx *Tx) Spilling(bundle []*prim.Object) []*prim.Object {
	open := func(at mgl32.Vec3) bool { return tx.Land().MayBuild(tx.OwnerOf(bundle[0]), tx.Confine(at)) == nil }
	if len(bundle) == 1 || !open(prim.BoundsOf(bundle).Centre()) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(bundle), func(o *prim.Object) bool { return open(o.Position) })
}

// MayRez says why someone cannot have more objects where these are. If they can, it counts
// against their rate.
func (tx *Tx) MayRez(owner uuid.UUID, objects ...*prim.Object) error {
	prims := 0
	for _, o := range objects {
		prims += len(o.Prims)
		if err := tx.MayBuild(tx.OwnerOf(o), o.Position, prims); err != nil {
			return err
		}
	}
	if err := tx.withinItemBudget(owner, objects...); err != nil {
		return err
	}
	if !tx.scene.rezzing.Take(owner, allowance.Rate{PerSecond: rezRate, Burst: rezBurst}, tx.now, min(len(objects), rezBurst)) {
		return ErrRezRate
	}
	return nil
}

func (tx *Tx) withinItemBudget(owner uuid.UUID, added ...*prim.Object) error {
	items := 0
	for _, o := range added {
		items += o.Items()
	}
	if items <= fewItems || tx.Land().Manages(tx.Identify(owner)) {
		return nil
	}
	for o := range tx.Objects() {
		if o.Owner() == owner {
			items += o.Items()
		}
	}
	if items > itemBudget {
		return agent.Refusef("Your objects in this region may hold %d items between them.", itemBudget)
	}
	return nil
}

// ObjectsOf returns the objects that prims belong to, each once. Unknown ids are passed over.
func (tx *Tx) ObjectsOf(localIDs []uint32) (objects []*prim.Object) {
	seen := map[*prim.Object]bool{}
	for _, id := range localIDs {
		if p := tx.PrimByLocalID(id); p != nil && !seen[p.Object] {
			objects, seen[p.Object] = append(objects, p.Object), true
		}
	}
	return objects
}

// Actor returns someone with the rights that others have given them, which count while they are here.
func (tx *Tx) Actor(id uuid.UUID) permission.Actor {
	if a := tx.Avatar(id); a != nil {
		return permission.Actor{ID: id, Patrons: a.Patrons, Groups: a.Affiliation().Powers}
	}
	return permission.Actor{ID: id}
}

// MayModify says why someone cannot change an object, if they cannot.
func MayModify(who permission.Actor, o *prim.Object) error {
	for _, p := range o.Prims {
		if !p.Permissions.Allows(who, permission.Modify) || o.Attachment.Worn && who.ID != o.Owner() {
			return ErrNoModify
		}
	}
	return nil
}

// CopyFor returns a new copy of an object, with new ids, that belongs to someone who may take one.
func (tx *Tx) CopyFor(who uuid.UUID, o *prim.Object) (*prim.Object, error) {
	if !o.Whole().Fold().Allows(tx.Actor(who), permission.Copy) {
		return nil, ErrNoCopy
	}
	return tx.copyFor(who, o), nil
}

func (tx *Tx) copyFor(who uuid.UUID, o *prim.Object) *prim.Object {
	twin := tx.Snapshot(o)
	twin.Renew()
	if who != o.Owner() {
		twin.PassTo(who)
	}
	return twin
}

// Duplicate rezzes copies of objects where place puts them.
func (tx *Tx) Duplicate(who uuid.UUID, objects []*prim.Object, place func(...*prim.Object)) ([]*prim.Object, error) {
	if len(objects) == 0 {
		return nil, ErrNoObject
	}
	twins := make([]*prim.Object, len(objects))
	for i, o := range objects {
		if o.Attachment.Worn {
			return nil, ErrWorn
		}
		twin, err := tx.CopyFor(who, o)
		if err != nil {
			return nil, err
		}
		twin.RezzerID, twins[i] = who, twin
	}
	place(twins...)
	return twins, tx.Rez(twins...)
}

// ErrNotForSale refuses a purchase that is not what is on offer.
const ErrNotForSale = agent.Refusal("That object is not for sale on those terms.")

// Buy takes up an offer to sell. An original changes hands where it stands; otherwise the result is
// the buyer's copy, for the caller to deliver whole or to unpack.
func (tx *Tx) Buy(who uuid.UUID, o *prim.Object, offer prim.Sale) (*prim.Object, error) {
	switch {
	case offer != o.Sale || offer.Kind == prim.NotForSale || o.Attachment.Worn:
		return nil, ErrNotForSale
	case offer.Price != 0:
		return nil, agent.Refusal("This grid has no money, so only what costs nothing can be bought.")
	}
	if err := MaySell(o, offer.Kind); err != nil {
		return nil, err
	}
	if offer.Kind != prim.SellOriginal {
		return tx.copyFor(who, o), nil
	}
	if who != o.Owner() {
		if err := cmp.Or(tx.withinBudget(tx.Identify(who), len(o.Prims)), tx.withinItemBudget(who, o)); err != nil {
			return nil, err
		}
	}
	tx.PassObject(o, who)
	return nil, nil
}

// MaySell says why an object's owner cannot sell it in some way, if they cannot.
func MaySell(o *prim.Object, kind prim.SaleKind) error {
	rights := o.Whole().Fold().Base
	if kind == prim.SellContents {
		rights = permission.All
		for _, item := range o.Root().Contents {
			rights &= item.Permissions.Base
		}
	}
	switch {
	case kind == prim.NotForSale:
		return nil
	case kind > prim.SellContents:
		return ErrNotForSale
	case !rights.Has(permission.Transfer):
		return ErrNoTransfer
	case kind != prim.SellOriginal && !rights.Has(permission.Copy):
		return ErrNoCopy
	}
	return nil
}
