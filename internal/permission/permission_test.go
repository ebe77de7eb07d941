package permission

import (
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

var ann, bob, cat = uuid.UUID{1}, uuid.UUID{2}, uuid.UUID{3}

func made(next Mask) *Set {
	set := New(ann).Grant(ToNext, next)
	return &set
}

func TestNextOwnerGetsOnlyWhatWasGranted(t *testing.T) {
	given := made(Copy).Grant(ToEveryone, Copy).PassedTo(bob)
	want := Set{CreatorID: ann, OwnerID: bob, LastOwnerID: ann, Masks: Masks{Base: Copy | Move, Owner: Copy | Move, Next: Copy | Move}}
	if given != want {
		t.Errorf("got %+v, want %+v", given, want)
	}
	if made(Modify).Next != Modify|Transfer|Move {
		t.Error("a thing that cannot be copied must stay transferable")
	}
}

func TestOnlyTheCreatorAllowsExport(t *testing.T) {
	if made(Full).PassedTo(bob).Grant(ToEveryone, Export).Allows(Actor{ID: bob}, Export) {
		t.Error("a later owner gave themselves export")
	}
	if !made(Full).Grant(ToEveryone, Export).PassedTo(bob).PassedTo(cat).Allows(Actor{ID: cat}, Export) {
		t.Error("the creator's leave to export did not last")
	}
}

func TestLockIsUndone(t *testing.T) {
	locked := New(ann).Switch(ToOwner, Move|Modify, false)
	if locked.Allows(Actor{ID: ann}, Move) || locked.Allows(Actor{ID: ann}, Modify) || locked.Switch(ToOwner, Move|Modify, true) != New(ann) {
		t.Errorf("locked: %+v", locked)
	}
}

func TestContentsLimitTheItemButNotThePrim(t *testing.T) {
	prim, script := made(Full), made(Transfer)
	whole := Whole{Prims: []*Set{prim}, Contents: []*Set{script}}
	item := whole.Fold().PassedTo(bob)
	if item.Base != Modify|Transfer|Move {
		t.Errorf("the item allows %x", item.Base)
	}
	whole.Unfold(item)
	if prim.Base != Full || script.Base != Transfer|Move || script.OwnerID != bob {
		t.Errorf("prim %+v, script %+v", prim, script)
	}
}

func TestRightsWithheldOnTheWayStayWithheld(t *testing.T) {
	for _, last := range []uuid.UUID{cat, ann} {
		whole := Whole{Prims: []*Set{made(Full)}}
		whole.Unfold(whole.Fold().PassedTo(bob).Grant(ToNext, Transfer).PassedTo(last))
		if got := whole.Prims[0]; got.Base != Transfer|Move || got.OwnerID != last {
			t.Errorf("got %+v", got)
		}
	}
}

// takenInOpenSimulator is the item that it makes of an object: see CurrentAndFoldedNextPermissions.
func takenInOpenSimulator(root *Set) Set {
	rights := root.Owner&Full | Move
	return Set{CreatorID: root.CreatorID, OwnerID: root.OwnerID, Masks: Masks{Base: rights, Owner: rights, Next: root.Next & rights}}
}

func TestALockInOpenSimulatorIsNoChangeOfHands(t *testing.T) {
	for name, c := range map[string]struct {
		journey      func(Set) Set
		prim, script Mask
	}{
		"kept":                  {func(item Set) Set { return item }, All, All},
		"given away":            {func(item Set) Set { return item.PassedTo(bob) }, Copy | Transfer | Move, Transfer | Move},
		"given back":            {func(item Set) Set { return item.PassedTo(bob).PassedTo(ann) }, Copy | Transfer | Move, Transfer | Move},
		"back with less abroad": {func(item Set) Set { item.Base &^= Copy; return item }, Copy | Transfer | Move, Transfer | Move},
	} {
		prim, script := new(made(Copy|Transfer).Switch(ToOwner, Move|Modify, false)), made(Transfer)
		Whole{Prims: []*Set{prim}, Contents: []*Set{script}}.Unfold(c.journey(takenInOpenSimulator(prim)))
		if prim.Base != c.prim || script.Base != c.script {
			t.Errorf("%s: prim %+v, script %+v", name, prim, script)
		}
	}
}

func TestOnlyItsCreatorKeepsExportOnAPrimWhoseItemLacksIt(t *testing.T) {
	own, others := made(Full), new(Free(bob, ann))
	Whole{Prims: []*Set{own, others}}.Unfold(takenInOpenSimulator(own))
	if !own.Grant(ToEveryone, Export).Everyone.Has(Export) || own.Everyone.Has(Export) || others.Base.Has(Export) {
		t.Errorf("her own prim %+v, another's %+v", own, others)
	}
}

func TestNoRequestWidensBase(t *testing.T) {
	mask := rapid.Custom(func(t *rapid.T) Mask { return Mask(rapid.Uint32Range(0, 127).Draw(t, "bits") << 13) })
	property.Check(t, func(t *rapid.T) {
		set := Set{CreatorID: ann, OwnerID: ann}
		set.Masks = Masks{mask.Draw(t, "b"), mask.Draw(t, "o"), mask.Draw(t, "g"), mask.Draw(t, "e"), mask.Draw(t, "n")}.Normal()
		for range 20 {
			before := set.Base
			set = set.Grant(rapid.SampledFrom([]Party{ToOwner, ToGroup, ToEveryone, ToNext}).Draw(t, "to"), mask.Draw(t, "want"))
			if set.Base != before {
				t.Fatalf("a grant changed Base from %x: %+v", before, set)
			}
			set = set.PassedTo(rapid.SampledFrom([]uuid.UUID{ann, bob}).Draw(t, "owner"))
			if !before.Has(set.Base) || !set.Base.Has(set.Owner|set.Group|set.Everyone|set.Next) || set.Masks != set.Normal() {
				t.Fatalf("%x became %+v", before, set)
			}
		}
	})
}
