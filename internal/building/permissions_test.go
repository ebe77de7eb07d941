package building_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// A holding is all that one person has of one original, which its copies name by CreatedAt or AssetID.
type holding struct {
	count int
	// rights are all that any copy has, and offered all that any would give a next owner.
	rights, offered permission.Mask
}

type holder struct {
	who      uuid.UUID
	original string
}

// A ledger is what everyone holds, wherever it is and however deeply it is packed.
type ledger map[holder]holding

func (l ledger) add(original string, set permission.Set) {
	key := holder{set.OwnerID, original}
	h := l[key]
	l[key] = holding{h.count + 1, h.rights | set.Base, h.offered | set.PassedTo(uuid.Max).Base}
}

func (l ledger) total(original string) (count int) {
	for key, h := range l {
		if key.original == original {
			count += h.count
		}
	}
	return count
}

func (w *workshop) enterItem(l ledger, item inventory.Item) {
	switch item.AssetType {
	case asset.Notecard:
		l.add(item.AssetID.String(), item.Permissions)
	case asset.Object:
		if w.unpacked[item] == nil {
			objects, err := w.service.Unpack(w.t.Context(), item)
			verify.OK(w.t, err)
			w.unpacked[item] = objects
		}
		for _, o := range w.unpacked[item] {
			w.enterObject(l, o)
		}
	}
}

func (w *workshop) enterObject(l ledger, o *prim.Object) {
	for _, p := range o.Prims {
		l.add("prim "+strconv.FormatInt(p.CreatedAt, 10), p.Permissions)
		for i := range p.Contents {
			w.enterItem(l, building.AsInventory(uuid.Nil, &p.Contents[i]))
		}
	}
}

// stock is one look at everything.
type stock struct {
	ledger
	objects []*prim.Object
	items   []inventory.Item
}

func (w *workshop) takeStock() stock {
	verify.OK(w.t, w.region.Save(w.t.Context()))
	s := stock{ledger: ledger{}, objects: w.objects()}
	for _, o := range s.objects {
		w.enterObject(s.ledger, o)
	}
	for _, who := range w.people {
		for _, item := range w.items(who) {
			if s.items = append(s.items, item); !slices.ContainsFunc(s.objects, func(o *prim.Object) bool { return o.Attachment.Item == item.ID }) {
				w.enterItem(s.ledger, item)
				continue
			}
			// A worn object and its item are one thing, but the owner may have granted more on the item.
			twin := ledger{}
			w.enterItem(twin, item)
			for key, h := range twin {
				s.ledger[key] = holding{s.ledger[key].count, s.ledger[key].rights, s.ledger[key].offered | h.offered}
			}
		}
	}
	return s
}

// unfair says how a step broke the rules, if it did. Things may have passed from giver to anyone else.
func unfair(before, after ledger, giver uuid.UUID) error {
	for key, now := range after {
		was, source := before[key], before[holder{giver, key.original}]
		gained := now.rights &^ was.rights
		switch received := now.count > was.count && key.who != giver; {
		case received && !source.rights.Has(permission.Transfer):
			return fmt.Errorf("%s changed hands without the right to", key.original)
		case received && !source.offered.Has(gained) || !received && gained != 0:
			return fmt.Errorf("%s went from %+v to %+v, and the giver had %+v", key.original, was, now, source)
		}
	}
	for key := range before {
		was := before.total(key.original)
		if now := after.total(key.original); now < was {
			return fmt.Errorf("%s was lost", key.original)
		} else if now > was && !before[holder{giver, key.original}].rights.Has(permission.Copy) {
			return fmt.Errorf("%s was copied without the right to", key.original)
		}
	}
	return nil
}

func pick[T any](r *rand.Rand, from []T, suits func(T) bool) (chosen T, found bool) {
	for _, i := range r.Perm(len(from)) {
		if suits(from[i]) {
			return from[i], true
		}
	}
	return chosen, false
}

func anyMask(r *rand.Rand) permission.Mask {
	return permission.Mask(r.Uint32()|r.Uint32()) & permission.All
}

// A turn is one person's random act on random things, which are not always theirs.
type turn struct {
	*workshop
	ctx           context.Context
	r             *rand.Rand
	who, other    uuid.UUID
	item          inventory.Item
	first, second *prim.Object
	part          *prim.Prim
	inside        uuid.UUID
	// giver is whose things the act may pass on or copy.
	giver uuid.UUID
}

func (t *turn) edit(work func(inventory.Editor) (inventory.Item, error)) error {
	return t.db.Write(t.ctx, func(tx store.Tx) error {
		_, err := work(inventory.Edit(tx, t.who))
		return err
	})
}

func (t *turn) ids() []uint32 {
	return []uint32{t.first.Root().LocalID, t.second.Root().LocalID}[:1+t.r.IntN(2)]
}

// own changes the first object as its owner may, whether or not they can modify it.
func (t *turn) own(change func(*prim.Object)) error {
	return t.region.Call(t.ctx, func(tx *region.Tx) error {
		o := tx.Prim(t.first.ID()).Object
		change(o)
		tx.ChangeObject(o, region.PrimProperties)
		return nil
	})
}

func rezHere(tx *region.Tx, objects []*prim.Object) error { return tx.Rez(objects...) }

var acts = []struct {
	name string
	do   func(*turn) error
}{
	{"give", func(t *turn) error {
		return t.db.Write(t.ctx, func(tx store.Tx) error {
			_, err := inventory.Give(t.ctx, tx, agent.Identity{ID: t.who}, t.other, t.item.ID, false)
			return err
		})
	}},
	{"copy", func(t *turn) error {
		return t.edit(func(e inventory.Editor) (inventory.Item, error) {
			return e.CopyItem(t.ctx, t.item.ID, t.item.FolderID, "")
		})
	}},
	{"edit an item", func(t *turn) error {
		want := t.item
		want.Permissions.Masks = permission.Masks{Base: permission.All, Owner: permission.All, Everyone: anyMask(t.r), Next: anyMask(t.r)}
		return t.edit(func(e inventory.Editor) (inventory.Item, error) { return e.UpdateItem(t.ctx, want) })
	}},
	{"edit an object", func(t *turn) error {
		party, mask, on := []permission.Party{permission.ToOwner, permission.ToEveryone, permission.ToNext, permission.ToNext}[t.r.IntN(4)], anyMask(t.r), t.r.IntN(3) > 0
		return t.own(func(o *prim.Object) {
			for _, p := range o.Prims {
				p.Permissions = p.Permissions.Switch(party, mask, on)
			}
		})
	}},
	{"edit contents", func(t *turn) error {
		want := inventory.Item{ID: t.inside, Permissions: permission.Set{Masks: permission.Masks{Everyone: anyMask(t.r), Next: anyMask(t.r)}}}
		return t.region.Call(t.ctx, func(tx *region.Tx) error { return building.EditItem(tx, t.who, t.part.ID, want) })
	}},
	{"rez", func(t *turn) error { return t.service.Rez(t.ctx, t.region, t.who, t.item.ID, rezHere) }},
	{"rez contents", func(t *turn) error {
		return t.service.RezContents(t.ctx, t.region, t.who, t.part.ID, t.inside, rezHere)
	}},
	{"take", func(t *turn) error { return t.service.Derez(t.ctx, t.region, t.who, building.Take, t.ids(), uuid.Nil) }},
	{"return", func(t *turn) error {
		return t.service.Derez(t.ctx, t.region, t.other, building.Return, t.ids(), uuid.Nil)
	}},
	{"take a copy", func(t *turn) error {
		t.giver = t.first.Owner()
		return t.service.Derez(t.ctx, t.region, t.people[t.r.IntN(len(t.people))], building.TakeCopy, t.ids()[:1], uuid.Nil)
	}},
	{"duplicate", func(t *turn) error {
		t.giver = t.first.Owner()
		return t.region.Call(t.ctx, func(tx *region.Tx) error {
			_, err := tx.Duplicate(t.who, tx.ObjectsOf(t.ids()[:1]), func(...*prim.Object) {})
			return err
		})
	}},
	{"link", func(t *turn) error {
		return t.region.Call(t.ctx, func(tx *region.Tx) error {
			return tx.Link(t.who, tx.ObjectsOf([]uint32{t.first.Root().LocalID, t.second.Root().LocalID}))
		})
	}},
	{"unlink", func(t *turn) error {
		return t.region.Call(t.ctx, func(tx *region.Tx) error { return tx.Unlink(t.who, []*prim.Prim{tx.Prim(t.part.ID)}) })
	}},
	{"put in", func(t *turn) error { return t.service.PutItem(t.ctx, t.region, t.who, t.part.ID, t.item.ID, false) }},
	{"take out", func(t *turn) error {
		return t.service.GiveContents(t.ctx, t.region, t.who, t.part.ID, []uuid.UUID{t.inside}, t.people[t.r.IntN(len(t.people))], inventory.Folder{})
	}},
	{"buy", func(t *turn) error {
		offer := prim.Sale{Kind: prim.SaleKind(1 + t.r.IntN(3))}
		t.giver = t.first.Owner()
		verify.OK(t.t, t.own(func(o *prim.Object) { o.Sale = offer }))
		return t.service.Buy(t.ctx, t.region, t.other, t.first.Root().LocalID, offer, uuid.Nil)
	}},
	{"wear", func(t *turn) error { return t.service.Wear(t.ctx, t.region, t.who, t.item.ID, uint8(1+t.r.IntN(2))) }},
	{"pick up", func(t *turn) error { return t.service.PickUp(t.ctx, t.region, t.who, t.part.ID, uint8(1+t.r.IntN(2))) }},
	{"take off", func(t *turn) error {
		return t.service.TakeOff(t.ctx, t.region, t.who, func(*prim.Object) bool { return true })
	}},
	{"drop", func(t *turn) error { return t.service.Drop(t.ctx, t.region, t.who, t.part.ID) }},
}

// furnish gives everyone a few originals, some of them from a maker who has withheld rights.
func (w *workshop) furnish(r *rand.Rand) {
	original := func(owner uuid.UUID) permission.Set {
		if r.IntN(3) == 0 {
			return permission.New(owner).GrantAll(0, anyMask(r), anyMask(r))
		}
		return permission.New(uuid.New()).GrantAll(0, anyMask(r), anyMask(r)).PassedTo(owner)
	}
	for i := range 3 * len(w.people) {
		who := w.people[i%len(w.people)]
		o := prim.NewObject(who, prim.Box, mgl32.Vec3{100 + float32(i), 100, 50})
		o.Root().CreatedAt, o.Root().Permissions, o.Root().Name = int64(i+1), original(who), strconv.Itoa(i)
		o.Root().EditDetails(func(d *prim.Details) { d.AllowDrop = true })
		verify.OK(w.t, w.region.Call(w.t.Context(), func(tx *region.Tx) error { return tx.Rez(o) }))
		if i < len(w.people) {
			w.addNotecard(original(who))
		}
	}
}

func (w *workshop) nextTurn(r *rand.Rand, s stock) *turn {
	t := &turn{workshop: w, ctx: w.t.Context(), r: r}
	order := r.Perm(len(w.people))
	t.who, t.other, t.giver = w.people[order[0]], w.people[order[1]], w.people[order[0]]
	likely := func(owner uuid.UUID) bool { return owner == t.who || r.IntN(20) == 0 }
	t.item, _ = pick(r, s.items, func(item inventory.Item) bool { return likely(item.Permissions.OwnerID) })
	object := func() *prim.Object {
		if o, found := pick(r, s.objects, func(o *prim.Object) bool { return likely(o.Owner()) }); found {
			return o
		}
		return s.objects[0]
	}
	t.first, t.second = object(), object()
	if t.part = t.first.Prims[r.IntN(len(t.first.Prims))]; len(t.part.Contents) > 0 {
		t.inside = t.part.Contents[r.IntN(len(t.part.Contents))].ID
	}
	return t
}

// SKERRY_PERMISSION_SEEDS runs more sequences than the few that every run has time for.
func TestNoSequenceOfActsGainsAPermission(t *testing.T) {
	const steps, mostThings = 150, 300
	seeds, _ := strconv.Atoi(os.Getenv("SKERRY_PERMISSION_SEEDS"))
	done := map[string]int{}
	for seed := range uint64(max(seeds, 8)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r, w := rand.New(rand.NewPCG(seed, 0)), newWorkshop(t, 3)
			w.furnish(r)
			var story []string
			for before := w.takeStock(); len(story) < steps && len(before.objects) > 0 && before.size() < mostThings; {
				turn, act := w.nextTurn(r, before), acts[r.IntN(len(acts))]
				err := act.do(turn)
				if _, refused := agent.Explain(err); err != nil && !refused {
					t.Fatalf("%s: %v", act.name, err)
				} else if err == nil {
					done[act.name]++
				}
				story = append(story, fmt.Sprintf("%s (%v)", act.name, err == nil))
				after := w.takeStock()
				if err := unfair(before.ledger, after.ledger, turn.giver); err != nil {
					t.Fatalf("%v; the last acts were %q", err, story[max(len(story)-10, 0):])
				}
				before = after
			}
		})
	}
	for _, act := range acts {
		if done[act.name] == 0 {
			t.Errorf("no try to %s succeeded, so the test shows nothing of it", act.name)
		}
	}
	t.Log(done)
}

func (l ledger) size() (things int) {
	for _, h := range l {
		things += h.count
	}
	return things
}
