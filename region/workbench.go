package region

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// maxUndone bounds the prims in one builder's history. The oldest steps make room.
	maxUndone = 8192
	// maxSelected bounds one builder's selection. Viewers stop well short of it.
	maxSelected = 32_768
)

// A workbench is what one builder has selected, and the steps that they can take back.
type workbench struct {
	selected   map[*prim.Prim]bool
	undo, redo placements
}

func (tx *Tx) workbench(who uuid.UUID) *workbench {
	if tx.scene.benches[who] == nil {
		tx.scene.benches[who] = &workbench{selected: map[*prim.Prim]bool{}}
	}
	return tx.scene.benches[who]
}

// Select notes that someone has taken hold of a prim with their build tools, or let go.
func (tx *Tx) Select(who uuid.UUID, p *prim.Prim, on bool) {
	if selected := tx.workbench(who).selected; !on {
		delete(selected, p)
	} else if len(selected) < maxSelected {
		selected[p] = true
	}
	tx.HoldStill(p.Object, tx.beingEdited(p.Object))
}

// ClearWorkbench forgets the selection and the history of someone whose viewer has gone.
func (tx *Tx) ClearWorkbench(who uuid.UUID) {
	for p := range tx.workbench(who).selected {
		tx.Select(who, p, false)
	}
	delete(tx.scene.benches, who)
}

// Modify makes an edit to a prim that someone may modify. The edit fails whole or not at all.
func (tx *Tx) Modify(who uuid.UUID, p *prim.Prim, aspects PrimAspects, edit func(*prim.Prim) error) error {
	if err := MayModify(tx.Actor(who), p.Object); err != nil {
		return err
	}
	if err := edit(p); err != nil {
		return err
	}
	tx.ChangePrim(p, aspects)
	return nil
}

// HasSelected reports whether someone has a prim selected.
func (tx *Tx) HasSelected(who uuid.UUID, p *prim.Prim) bool {
	bench := tx.scene.benches[who]
	return bench != nil && bench.selected[p]
}

// beingEdited reports whether someone who may move an object has any of its prims selected. It
// should then keep still.
func (tx *Tx) beingEdited(o *prim.Object) bool {
	for who, bench := range tx.scene.benches {
		if len(bench.selected) == 0 || !o.Root().Permissions.Allows(tx.Actor(who), permission.Move) {
			continue
		}
		// Viewers select and deselect the root first, so its two ends mostly settle it.
		if bench.selected[o.Prims[len(o.Prims)-1]] || slices.ContainsFunc(o.Prims, func(p *prim.Prim) bool { return bench.selected[p] }) {
			return true
		}
	}
	return false
}

func (s *scene) deselect(o *prim.Object) {
	for _, bench := range s.benches {
		for _, p := range o.Prims {
			delete(bench.selected, p)
		}
	}
}

// A Transform is one use of the move, rotate or stretch tool. What is nil stays as it is.
type Transform struct {
	Prim *prim.Prim
	// Whole applies it to the prim's object. Otherwise the other prims stay where they are.
	Whole           bool
	Position, Scale *mgl32.Vec3 // finite
	Rotation        *mgl32.Quat // a unit quaternion
}

// Transform applies the transforms that someone may make, as one step for each object, and
// returns the first refusal.
func (tx *Tx) Transform(who uuid.UUID, transforms []Transform) (refusal error) {
	var begun []*prim.Object
	bench, before := tx.workbench(who), map[*prim.Object]placement{}
	for _, t := range transforms {
		o := t.Prim.Object
		if err := tx.mayTransform(who, t); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		if _, noted := before[o]; !noted {
			begun, before[o], bench.redo = append(begun, o), placementOf(o), placements{}
		}
		tx.transform(t)
	}
	for _, o := range begun {
		bench.undo.push(before[o].leadingTo(placementOf(o)))
	}
	return refusal
}

func (tx *Tx) mayTransform(who uuid.UUID, t Transform) error {
	o := t.Prim.Object
	if t.Scale != nil || !t.Whole && len(o.Prims) > 1 {
		if err := MayModify(tx.Actor(who), o); err != nil {
			return err
		}
	}
	if t.Position == nil || !t.Prim.IsRoot() {
		return tx.mayMove(who, o)
	}
	return tx.mayMoveTo(who, o, *t.Position)
}

func (tx *Tx) mayMove(who uuid.UUID, o *prim.Object) error {
	if !o.Root().Permissions.Allows(tx.Actor(who), permission.Move) || o.Attachment.Worn && who != o.Owner() {
		return ErrNoMove
	}
	return nil
}

func (tx *Tx) mayMoveTo(who uuid.UUID, o *prim.Object, to mgl32.Vec3) error {
	if err := tx.mayMove(who, o); err != nil || o.Attachment.Worn {
		return err
	}
	return tx.Land().MayMove(tx.OwnerOf(o), o.Position, tx.Confine(to))
}

func (tx *Tx) transform(t Transform) {
	p, o, aspects := t.Prim, t.Prim.Object, PrimMotion
	position, rotation := p.LocalPose()
	if t.Position != nil {
		position = *t.Position
	}
	if t.Rotation != nil {
		rotation = *t.Rotation
	}
	whole := t.Whole && p.IsRoot()
	if t.Scale != nil {
		if aspects |= PrimShape; whole && len(o.Prims) > 1 {
			o.Resize(prim.ClampScale(*t.Scale).Len() / p.Scale.Len())
		} else {
			p.Scale = prim.ClampScale(*t.Scale)
		}
	}
	switch {
	case !p.IsRoot():
		p.SetLocalPose(prim.ClampOffset(position), rotation)
		tx.ChangePrim(p, aspects)
	case !whole:
		p.SetLocalPose(tx.confineObject(o, position), rotation)
		tx.ChangeObject(o, aspects)
	default:
		if tx.MoveObject(o, position, rotation); t.Scale != nil {
			tx.ChangeObject(o, aspects)
		}
	}
}
