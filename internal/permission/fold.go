package permission

import "github.com/google/uuid"

// A Whole is the sets of everything in an object, or in several objects taken together.
type Whole struct {
	Prims    []*Set // at least one; the root comes first
	Contents []*Set
}

// Fold is the set of the whole, as its inventory item carries it: the rights that every part
// allows. Contents that cannot be modified do not stop the object from being modified.
func (w Whole) Fold() Set {
	folded := *w.Prims[0]
	for _, prim := range w.Prims {
		folded.narrow(prim.Masks, 0)
	}
	for _, item := range w.Contents {
		// Whether others may take a copy of an object is said by its prims.
		folded.narrow(Masks{Base: item.Base, Group: All, Everyone: item.Everyone | Full, Next: item.Next}, Modify|Move)
	}
	folded.Owner = folded.Base
	folded.Masks = folded.Normal()
	return folded
}

// Seal is Fold for a whole that is about to become an asset. Its owner becomes its last owner too,
// which no gift leaves so. It also returns the rights that the contents deny a next owner: the
// item must never offer those.
func (w Whole) Seal() (item Set, denied Mask) {
	w.Prims[0].LastOwnerID = w.Prims[0].OwnerID
	for _, inside := range w.Contents {
		denied |= (Copy | Transfer) &^ inside.Next
	}
	return w.Fold(), denied
}

func (m *Masks) narrow(by Masks, except Mask) {
	m.Base &= by.Base | except
	m.Group &= by.Group | except
	m.Everyone &= by.Everyone | except
	m.Next &= by.Next | except
}

// Unfold brings the whole into line with the item that it is being rezzed or worn from. An asset
// never changes, so what happened to the item meanwhile (gifts, edits of its masks) is applied here.
func (w Whole) Unfold(item Set) {
	if w.ChangedHands(item) {
		w.UnfoldGift(item, w.Contents)
	} else {
		w.follow(item)
	}
}

// UnfoldGift is Unfold for an item that is known to have changed hands, with these of the contents.
func (w Whole) UnfoldGift(item Set, contents []*Set) {
	// A right that the item lacks, though every part would have passed it on, was withheld
	// by an owner on the way.
	withheld := w.Fold().passed() &^ item.Base
	for _, prim := range w.Prims {
		*prim = prim.handedTo(item.OwnerID, (prim.passed()|prim.Base&item.Base)&^withheld)
		prim.LastOwnerID = item.LastOwnerID
	}
	for _, inside := range contents {
		*inside = inside.handedTo(item.OwnerID, inside.passed())
	}
	w.follow(item)
}

// follow applies the edits of the item's masks.
func (w Whole) follow(item Set) {
	folded := w.Fold()
	for _, prim := range w.Prims {
		if prim.CreatorID != item.OwnerID { // OpenSimulator leaves Export out of every taken object's item
			prim.Base &^= folded.Base &^ item.Base & Export
		}
		prim.Group = prim.Group.Following(folded.Group, item.Group)
		prim.Everyone = prim.Everyone.Following(folded.Everyone, item.Everyone)
		prim.Next = prim.Next.Following(folded.Next, item.Next)
		prim.Masks = prim.Normal()
	}
}

// ChangedHands also sees an item that went to someone else and came back: see Seal.
func (w Whole) ChangedHands(item Set) bool {
	given, expected := item.LastOwnerID != item.OwnerID && item.LastOwnerID != uuid.Nil, w.Fold().Base&Full
	for _, prim := range w.Prims {
		if prim.OwnerID != item.OwnerID {
			return true
		}
		if !given && !prim.Owner.Has(Modify) { // OpenSimulator leaves Modify out of a locked object's item
			expected &^= Modify
		}
	}
	return given && w.Prims[0].LastOwnerID == item.OwnerID || !item.Base.Has(expected)
}

// Following changes the bits that differ between was and is.
func (m Mask) Following(was, is Mask) Mask { return m&^(was&^is) | is&^was }
