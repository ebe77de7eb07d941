package session

import (
	"encoding/binary"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// The bits of a MultipleObjectUpdate's Type. Its Data holds three floats for each of the first three.
const setsPosition, setsRotation, setsScale, setsWhole = 0x1, 0x2, 0x4, 0x8

const errTransform = agent.Refusal("That position, rotation or size is malformed, so nothing was moved.")

// routePlacing handles the tools that make, move and join prims. Like a viewer's other tools, they
// work on a neighbouring region too.
func routePlacing(r *Router) {
	InSight(r, addPrim)
	InSight(r, transformPrims)
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectPosition) error {
		return transformEach(tx, s, m.ObjectData, func(b msg.ObjectPositionObjectData) (uint32, region.Transform) {
			return b.ObjectLocalID, region.Transform{Whole: true, Position: &b.Position}
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectRotation) error {
		return transformEach(tx, s, m.ObjectData, func(b msg.ObjectRotationObjectData) (uint32, region.Transform) {
			return b.ObjectLocalID, region.Transform{Whole: true, Rotation: &b.Rotation}
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectScale) error {
		return transformEach(tx, s, m.ObjectData, func(b msg.ObjectScaleObjectData) (uint32, region.Transform) {
			return b.ObjectLocalID, region.Transform{Scale: &b.Scale}
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.Undo) error { return retrace(tx, s, m.ObjectData, tx.Undo) })
	InSight(r, func(tx *region.Tx, s *Session, m *msg.Redo) error { return retrace(tx, s, m.ObjectData, tx.Redo) })
	InSight(r, duplicate)
	InSight(r, duplicateOnRay)
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectLink) error {
		return tx.Link(s.Agent.ID, tx.ObjectsOf(localIDs(m.ObjectData)))
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectDelink) error {
		var prims []*prim.Prim
		for _, id := range localIDs(m.ObjectData) {
			if p := tx.PrimByLocalID(id); p != nil {
				prims = append(prims, p)
			}
		}
		return tx.Unlink(s.Agent.ID, prims)
	})
}

// namesPrim is any block that holds nothing but a local id.
type namesPrim = struct{ ObjectLocalID uint32 }

func localIDs[B ~namesPrim](blocks []B) []uint32 {
	ids := make([]uint32, len(blocks))
	for i, block := range blocks {
		ids[i] = namesPrim(block).ObjectLocalID
	}
	return ids
}

func addPrim(tx *region.Tx, s *Session, m *msg.ObjectAdd) error {
	b := m.ObjectData
	shape, err := shapeOf(prim.Kind(b.PCode), b.State, msg.ObjectShapeObjectData{
		PathCurve: b.PathCurve, ProfileCurve: b.ProfileCurve, PathBegin: b.PathBegin, PathEnd: b.PathEnd,
		PathScaleX: b.PathScaleX, PathScaleY: b.PathScaleY, PathShearX: b.PathShearX, PathShearY: b.PathShearY,
		PathTwist: b.PathTwist, PathTwistBegin: b.PathTwistBegin, PathRadiusOffset: b.PathRadiusOffset,
		PathTaperX: b.PathTaperX, PathTaperY: b.PathTaperY, PathRevolutions: b.PathRevolutions, PathSkew: b.PathSkew,
		ProfileBegin: b.ProfileBegin, ProfileEnd: b.ProfileEnd, ProfileHollow: b.ProfileHollow,
	})
	if err != nil {
		return err
	}
	o := prim.NewObject(s.Agent.ID, shape, mgl32.Vec3{})
	p := o.Root()
	o.Rotation, p.Scale, p.Material, p.CreatedAt = b.Rotation, prim.ClampScale(b.Scale), prim.Material(b.Material), tx.Now().Unix()
	p.Permissions = s.NewPermissions()
	o.Set(prim.Physical, prim.Flags(b.AddFlags)&prim.Physical != 0 && !shape.IsPlant())
	tx.SetDown(region.Aim{From: b.RayStart, To: b.RayEnd, Target: b.RayTargetID, Exact: b.BypassRaycast != 0}, o)
	s.setToGroup(m.AgentData.GroupID, o)
	if err := tx.Rez(o); err != nil {
		return err
	}
	if b.AddFlags&createSelected != 0 {
		s.showSelected(o)
	}
	return nil
}

func transformPrims(tx *region.Tx, s *Session, m *msg.MultipleObjectUpdate) error {
	var transforms []region.Transform
	for _, block := range m.ObjectData {
		t, data := region.Transform{Prim: s.primInSight(tx, block.ObjectLocalID), Whole: block.Type&setsWhole != 0}, block.Data
		var turn *mgl32.Vec3
		for i, field := range []**mgl32.Vec3{&t.Position, &turn, &t.Scale} {
			if block.Type&[...]uint8{setsPosition, setsRotation, setsScale}[i] == 0 {
				continue
			}
			var v mgl32.Vec3
			size, err := binary.Decode(data, binary.LittleEndian, v[:])
			if err != nil || !prim.Finite(v[:]...) {
				return errTransform
			}
			*field, data = &v, data[size:]
		}
		if turn != nil {
			t.Rotation = new(prim.Unit(msg.UnpackRotation(*turn)))
		}
		if t.Prim != nil {
			transforms = append(transforms, t)
		}
	}
	return s.transform(tx, transforms)
}

func transformEach[B any](tx *region.Tx, s *Session, blocks []B, read func(B) (uint32, region.Transform)) error {
	var transforms []region.Transform
	for _, block := range blocks {
		id, t := read(block)
		if t.Prim = s.primInSight(tx, id); t.Prim != nil {
			transforms = append(transforms, t)
		}
	}
	return s.transform(tx, transforms)
}

func (s *Session) transform(tx *region.Tx, transforms []region.Transform) error {
	err := tx.Transform(s.Agent.ID, transforms)
	if err != nil {
		for _, t := range transforms {
			s.correct(t.Prim)
		}
	}
	return err
}

func retrace[B ~struct{ ObjectID uuid.UUID }](tx *region.Tx, s *Session, blocks []B, step func(uuid.UUID, *prim.Object) error) error {
	var ids []uint32
	for _, block := range blocks {
		if p := tx.Prim(struct{ ObjectID uuid.UUID }(block).ObjectID); p != nil {
			ids = append(ids, p.LocalID)
		}
	}
	for _, o := range tx.ObjectsOf(ids) {
		if err := step(s.Agent.ID, o); err != nil {
			return err
		}
	}
	return nil
}

func duplicate(tx *region.Tx, s *Session, m *msg.ObjectDuplicate) error {
	return s.duplicate(tx, localIDs(m.ObjectData), m.SharedData.DuplicateFlags, func(twins ...*prim.Object) {
		s.setToGroup(m.AgentData.GroupID, twins...)
		for _, o := range twins {
			o.Position = o.Position.Add(m.SharedData.Offset)
		}
	})
}

func duplicateOnRay(tx *region.Tx, s *Session, m *msg.ObjectDuplicateOnRay) error {
	a := m.AgentData
	return s.duplicate(tx, localIDs(m.ObjectData), a.DuplicateFlags, func(twins ...*prim.Object) {
		s.setToGroup(a.GroupID, twins...)
		if target := tx.Prim(a.RayTargetID); a.CopyRotates && target != nil && !target.Object.Attachment.Worn {
			_, rotation := target.Pose()
			prim.TurnTogether(twins, rotation)
		}
		tx.SetDown(region.Aim{From: a.RayStart, To: a.RayEnd, Target: a.RayTargetID, Exact: a.BypassRaycast, Centred: a.CopyCenters}, twins...)
	})
}

func (s *Session) duplicate(tx *region.Tx, ids []uint32, flags uint32, place func(...*prim.Object)) error {
	twins, err := tx.Duplicate(s.Agent.ID, tx.ObjectsOf(ids), place)
	if err == nil && flags&createSelected != 0 {
		s.showSelected(twins...)
	}
	return err
}
