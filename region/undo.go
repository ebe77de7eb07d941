package region

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
)

// Undo takes back someone's last transform of an object.
func (tx *Tx) Undo(who uuid.UUID, o *prim.Object) error {
	bench := tx.workbench(who)
	return tx.retrace(who, o, &bench.undo, &bench.redo)
}

// Redo takes back an Undo.
func (tx *Tx) Redo(who uuid.UUID, o *prim.Object) error {
	bench := tx.workbench(who)
	return tx.retrace(who, o, &bench.redo, &bench.undo)
}

func (tx *Tx) retrace(who uuid.UUID, o *prim.Object, from, to *placements) error {
	step, found := from.pop(o)
	now := placementOf(o)
	if !found || step.worn != now.worn || !slices.EqualFunc(step.parts, now.parts, func(a, b partPlacement) bool { return a.id == b.id }) {
		return nil // there is none, or the object has since been relinked
	}
	for i, part := range step.parts {
		if part.untouched { // and so it stays as a script or another builder has left it
			step.parts[i] = now.parts[i]
		}
	}
	if err := tx.mayMoveTo(who, o, step.position); err != nil {
		return err
	}
	if err := MayModify(tx.Actor(who), o); err != nil && !slices.Equal(step.parts, now.parts) {
		return err
	}
	to.push(now.leadingTo(step))
	o.Position, o.Rotation = step.position, step.rotation
	for i, p := range o.Prims {
		p.Offset, p.Rotation, p.Scale = step.parts[i].offset, step.parts[i].rotation, step.parts[i].scale
	}
	tx.ChangeObject(o, PrimMotion|PrimShape)
	return nil
}

// A placement is all of an object's geometry at one time.
type placement struct {
	position mgl32.Vec3
	rotation mgl32.Quat
	worn     bool
	parts    []partPlacement
}

type partPlacement struct {
	id            uuid.UUID
	offset, scale mgl32.Vec3
	rotation      mgl32.Quat
	untouched     bool // by the step that came after
}

func placementOf(o *prim.Object) placement {
	parts := make([]partPlacement, len(o.Prims))
	for i, p := range o.Prims {
		parts[i] = partPlacement{p.ID, p.Offset, p.Scale, p.Rotation, false}
	}
	return placement{o.Position, o.Rotation, o.Attachment.Worn, parts}
}

// leadingTo marks the parts that are the same in the next placement.
func (p placement) leadingTo(next placement) placement {
	for i := range p.parts {
		p.parts[i].untouched = p.parts[i] == next.parts[i]
	}
	return p
}

type placements struct {
	steps []placement // oldest first
	prims int
}

func (h *placements) push(step placement) {
	h.steps, h.prims = append(h.steps, step), h.prims+len(step.parts)
	for ; h.prims > maxUndone; h.steps = h.steps[1:] {
		h.prims -= len(h.steps[0].parts)
	}
}

func (h *placements) pop(o *prim.Object) (placement, bool) {
	for i, step := range slices.Backward(h.steps) {
		if step.parts[0].id == o.ID() {
			h.steps, h.prims = slices.Delete(h.steps, i, i+1), h.prims-len(step.parts)
			return step, true
		}
	}
	return placement{}, false
}
