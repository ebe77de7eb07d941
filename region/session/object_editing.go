package session

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// routeEditing handles the tabs of a viewer's build window.
func routeEditing(r *Router) {
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectName) error {
		return each(m.ObjectData, func(b msg.ObjectNameObjectData) error {
			return s.modify(tx, b.LocalID, region.PrimProperties, func(p *prim.Prim) error { p.Name = prim.Cut(b.Name, prim.MaxName); return nil })
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectDescription) error {
		return each(m.ObjectData, func(b msg.ObjectDescriptionObjectData) error {
			return s.modify(tx, b.LocalID, region.PrimProperties, func(p *prim.Prim) error {
				p.Description = prim.Cut(b.Description, prim.MaxDescription)
				return nil
			})
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectMaterial) error {
		return each(m.ObjectData, func(b msg.ObjectMaterialObjectData) error {
			return s.modify(tx, b.ObjectLocalID, region.PrimShape, func(p *prim.Prim) error { p.SetMaterial(prim.Material(b.Material)); return nil })
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectClickAction) error {
		return each(m.ObjectData, func(b msg.ObjectClickActionObjectData) error {
			return s.modify(tx, b.ObjectLocalID, region.PrimLook, func(p *prim.Prim) error { p.ClickAction = b.ClickAction; return nil })
		})
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectIncludeInSearch) error {
		return each(m.ObjectData, func(b msg.ObjectIncludeInSearchObjectData) error {
			return s.asOwner(tx, b.ObjectLocalID, func(o *prim.Object) error { o.Set(prim.InSearch, b.IncludeInSearch); return nil })
		})
	})
	InSight(r, reshape)
	InSight(r, retexture)
	InSight(r, setExtraParams)
	InSight(r, setFlags)
	InSight(r, setPermissions)
	InSight(r, setSale)
	r.Ignore(msg.IDObjectCategory)
}

// each tries every block of a message, and returns the first refusal.
func each[B any](blocks []B, apply func(B) error) (first error) {
	for _, block := range blocks {
		first = cmp.Or(first, apply(block))
	}
	return first
}

// modify edits a prim that the user may modify. A viewer shows an edit before it asks for it, so
// after a refusal it is sent the prim as it is.
func (s *Session) modify(tx *region.Tx, localID uint32, aspects region.PrimAspects, edit func(*prim.Prim) error) error {
	p := s.primInSight(tx, localID)
	if p == nil {
		return nil
	}
	err := tx.Modify(s.Agent.ID, p, aspects, edit)
	if err != nil {
		s.correct(p)
	}
	return err
}

// correct sends a prim in full, since a viewer discards a cached update that it has already.
func (s *Session) correct(p *prim.Prim) {
	if f := s.scene; f != nil && *f.sight(p.Object.Slot)&(shown|live) == shown {
		f.show(nearLane, p.Object, live)
	}
	s.oweNear(p, needBody|needProperties)
}

// Correct sends prims as they are, after an edit that came by a capability has been refused.
func (s *Session) Correct(primIDs []uuid.UUID) {
	s.Region().Post(func(tx *region.Tx) {
		for _, id := range primIDs {
			if p := tx.Prim(id); p.ShowsTo(s.Agent.ID) {
				s.correct(p)
			}
		}
	})
}

// asOwner makes a change to a whole object that its owner may make even without the right to modify.
func (s *Session) asOwner(tx *region.Tx, localID uint32, edit func(*prim.Object) error) error {
	p := s.primInSight(tx, localID)
	if p == nil {
		return nil
	}
	err := error(region.ErrNotOwner)
	if tx.Actor(s.Agent.ID).Owns(p.Object.Root().Permissions) {
		err = edit(p.Object)
	}
	if err != nil {
		s.correct(p)
		return err
	}
	tx.ChangeObject(p.Object, region.PrimProperties)
	return nil
}

func shapeOf(kind prim.Kind, species uint8, b msg.ObjectShapeObjectData) (prim.Shape, error) {
	if plant := (prim.Shape{Kind: kind}); plant.IsPlant() {
		plant = prim.Box
		plant.Kind, plant.Species = kind, species
		return plant, nil
	}
	shape := prim.Shape{
		Kind: kind, PathCurve: b.PathCurve, ProfileCurve: b.ProfileCurve, PathBegin: b.PathBegin, PathEnd: b.PathEnd,
		PathScaleX: b.PathScaleX, PathScaleY: b.PathScaleY, PathShearX: int8(b.PathShearX), PathShearY: int8(b.PathShearY),
		PathTwist: b.PathTwist, PathTwistBegin: b.PathTwistBegin, PathRadiusOffset: b.PathRadiusOffset,
		PathTaperX: b.PathTaperX, PathTaperY: b.PathTaperY, PathRevolutions: b.PathRevolutions, PathSkew: b.PathSkew,
		ProfileBegin: b.ProfileBegin, ProfileEnd: b.ProfileEnd, ProfileHollow: b.ProfileHollow,
	}
	return shape, shape.Check()
}

func reshape(tx *region.Tx, s *Session, m *msg.ObjectShape) error {
	return each(m.ObjectData, func(b msg.ObjectShapeObjectData) error {
		return s.modify(tx, b.ObjectLocalID, region.PrimShape, func(p *prim.Prim) error {
			shape, err := shapeOf(p.Shape.Kind, p.Shape.Species, b)
			if err == nil {
				p.Shape = shape
			}
			return err
		})
	})
}

func retexture(tx *region.Tx, s *Session, m *msg.ObjectImage) error {
	return each(m.ObjectData, func(b msg.ObjectImageObjectData) error {
		return s.modify(tx, b.ObjectLocalID, region.PrimLook, func(p *prim.Prim) error {
			entry := prim.TextureEntry(b.TextureEntry)
			_, err := entry.Faces()
			if err == nil {
				p.Texture = entry
			}
			return err
		})
	})
}

// setExtraParams makes a prim flexible, a light, a sculpt or a mesh, or gives it PBR materials.
func setExtraParams(tx *region.Tx, s *Session, m *msg.ObjectExtraParams) error {
	return each(m.ObjectData, func(b msg.ObjectExtraParamsObjectData) error {
		return s.modify(tx, b.ObjectLocalID, region.PrimShape|region.PrimLook, func(p *prim.Prim) (err error) {
			if !b.ParamInUse {
				b.ParamData = nil
			}
			p.Extra, err = p.Extra.With(prim.ExtraKind(b.ParamType), b.ParamData)
			return err
		})
	})
}

func setFlags(tx *region.Tx, s *Session, m *msg.ObjectFlagUpdate) error {
	want, taken := m.AgentData, len(m.ExtraPhysics) == 0
	err := s.modify(tx, want.ObjectLocalID, region.PrimShape, func(p *prim.Prim) error {
		for _, b := range m.ExtraPhysics {
			// A viewer that has not been told the prim's own values sends a shape type of 255.
			if shape := prim.PhysicsShape(b.PhysicsShapeType); shape <= prim.CollideAsHull {
				setPhysics(p, shape, b)
				taken = p.PhysicsShape == shape
			}
		}
		o := p.Object
		was, loose := o.Flags, !o.Attachment.Worn
		o.Set(prim.VolumeDetect, o.Is(prim.VolumeDetect) && (want.IsPhantom || !o.Is(prim.Phantom))) // unticking makes it solid
		o.Set(prim.Phantom, want.IsPhantom)
		o.Set(prim.Temporary, want.IsTemporary && loose)
		if o.Set(prim.Physical, want.UsePhysics && loose && !p.Shape.IsPlant()); o.Flags != was {
			tx.ChangeObject(o, region.PrimShape)
		}
		return nil
	})
	if !taken { // a prim's update does not carry these
		s.showPhysics(tx, want.ObjectLocalID)
	}
	return err
}

func setPhysics(p *prim.Prim, shape prim.PhysicsShape, b msg.ObjectFlagUpdateExtraPhysics) {
	if shape != prim.CollideNever || !p.IsRoot() {
		p.PhysicsShape = shape
	}
	p.EditDetails(func(d *prim.Details) { // within the ranges of a viewer's own controls
		d.Density, d.Friction = mgl32.Clamp(b.Density, 1, 22587), mgl32.Clamp(b.Friction, 0, 255)
		d.Restitution, d.Gravity = mgl32.Clamp(b.Restitution, 0, 1), mgl32.Clamp(b.GravityMultiplier, -1, 28)
	})
}

func setPermissions(tx *region.Tx, s *Session, m *msg.ObjectPermissions) error {
	return each(m.ObjectData, func(b msg.ObjectPermissionsObjectData) error {
		return s.asOwner(tx, b.ObjectLocalID, func(o *prim.Object) error {
			for _, p := range o.Prims {
				p.Permissions = p.Permissions.Switch(permission.Party(b.Field), permission.Mask(b.Mask), b.Set != 0)
			}
			return nil
		})
	})
}

func setSale(tx *region.Tx, s *Session, m *msg.ObjectSaleInfo) error {
	return each(m.ObjectData, func(b msg.ObjectSaleInfoObjectData) error {
		return s.asOwner(tx, b.LocalID, func(o *prim.Object) error {
			if o.Owner() != s.Agent.ID && !s.Agent.HasPower(o.Group(), agent.MaySellObjects) {
				return region.ErrNotOwner
			}
			err := region.MaySell(o, prim.SaleKind(b.SaleType))
			if err == nil {
				o.Sale = prim.Sale{Kind: prim.SaleKind(b.SaleType), Price: max(b.SalePrice, 0)}
			}
			return err
		})
	})
}
