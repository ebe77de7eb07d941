package world

import (
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// unknownDetail answers an OBJECT_ constant that is not built.
var unknownDetail = lsl.Integer(-1)

func defineDetails(l functions) {
	l.ID("llGetOwnerKey", func(c call) uuid.UUID {
		if p := c.tx.Prim(c.ID(0)); p != nil {
			return p.Object.Owner()
		}
		return c.ID(0)
	})
	l.Int("llGetObjectPrimCount", func(c call) int32 {
		if p := c.tx.Prim(c.ID(0)); p != nil && !p.Object.Attachment.Worn {
			return int32(len(p.Object.Prims))
		}
		return 0
	})
	l.ID("llDetectedRezzer", func(c call) uuid.UUID {
		if all, i := c.script.Detected(), int(c.Int(0)); i >= 0 && i < len(all) && c.tx.Prim(all[i].ID) != nil {
			return c.tx.Prim(all[i].ID).Object.RezzerID
		}
		return uuid.Nil
	})
	l.Int("osGetPrimCount", func(c call) int32 { return int32(len(c.objectOrOwn().Prims)) })
	l.List("llGetObjectDetails", func(c call) (values lsl.List) {
		a, p := c.tx.Avatar(c.ID(0)), c.tx.Prim(c.ID(0))
		for _, code := range c.List(1) {
			if a != nil && c.Afford(ruleFuel*(1+len(c.tx.Attachments(a)))) {
				values = append(values, c.avatarDetail(a, code.Int()))
			} else if p != nil && c.Afford(ruleFuel+10*len(p.Object.Prims)) {
				values = append(values, c.primDetails(p, code.Int())...)
			}
		}
		return values
	})
}

// objectOrOwn returns the object that the argument names, or an empty one; with no argument, the script's own.
func (c call) objectOrOwn() *prim.Object {
	if c.Count() == 0 {
		return c.object()
	} else if p := c.tx.Prim(c.ID(0)); p != nil {
		return p.Object
	}
	return &prim.Object{}
}

// The OBJECT_ constants.
const (
	detailName, detailDescription, detailPosition, detailRotation, detailVelocity = 1, 2, 3, 4, 5
	detailOwner, detailGroup, detailCreator                                       = 6, 7, 8
	detailRunning, detailScripts, detailMemory, detailTime, detailImpact          = 9, 10, 11, 12, 13
	detailRoot, detailPoint, detailPhysical, detailPhantom, detailTemporary       = 18, 19, 21, 22, 23
	detailHover, detailBody, detailLastOwner, detailClick, detailSpin             = 25, 26, 27, 28, 29
	detailPrims, detailItems, detailRezzer, detailTag, detailWornForNow           = 30, 31, 32, 33, 34
	detailFreePoints, detailCreated, detailSitters, detailMaterial, detailText    = 35, 36, 38, 42, 44
	detailRezzed, detailLink, detailScale, detailTextColor, detailTextAlpha       = 45, 46, 47, 48, 49
	detailRights, detailAllRights, detailLocked, detailVolumeDetect               = 53, 54, 55, 56
)

func (c call) avatarDetail(a *region.Avatar, code int32) lsl.Value {
	switch code {
	case detailName:
		return lsl.String(a.Name())
	case detailTag:
		return lsl.String(a.Affiliation().Title)
	case detailDescription, detailCreated, detailText, detailRezzed:
		return lsl.String("")
	case detailPosition:
		return lsl.Vector(a.Position())
	case detailRotation:
		return lsl.Rotation(a.Rotation())
	case detailVelocity:
		return lsl.Vector(a.Velocity())
	case detailScale:
		return lsl.Vector(a.Size())
	case detailRoot:
		if a.Seat() != nil {
			return lsl.ID(a.Seat().Prim.Object.ID())
		}
		return lsl.ID(a.ID)
	case detailOwner:
		return lsl.ID(a.ID)
	case detailGroup, detailCreator, detailLastOwner, detailRezzer:
		return lsl.ID(uuid.Nil)
	case detailHover:
		return lsl.Float(a.Appearance().HoverHeight)
	case detailBody:
		return lsl.Float(float32(lsl.Truth(isMale(a))))
	case detailFreePoints:
		return lsl.Integer(int32(prim.MaxAttachments - len(c.tx.Attachments(a))))
	case detailPoint, detailPhysical, detailPhantom, detailTemporary, detailWornForNow, detailSitters, detailImpact:
		return lsl.Integer(0)
	}
	return c.sumDetail(c.tx.Attachments(a), code)
}

func (c call) primDetails(p *prim.Prim, code int32) lsl.List {
	set := p.Object.Root().Permissions
	switch code {
	case detailAllRights:
		set = c.allRights(p.Object)
	case detailRights:
	default:
		return lsl.List{c.primDetail(p, code)}
	}
	return lsl.ListOf([]int32{0, 1, 2, 3, 4}, func(which int32) lsl.Value { return lsl.Integer(maskOf(set, which)) })
}

func (c call) primDetail(p *prim.Prim, code int32) lsl.Value {
	o := p.Object
	moment := func(seconds int64) lsl.Value {
		return lsl.String(time.Unix(seconds, 0).UTC().Format("2006-01-02T15:04:05.000000Z"))
	}
	switch code {
	case detailName:
		return lsl.String(p.Name)
	case detailDescription:
		return lsl.String(p.Description)
	case detailPosition:
		return lsl.Vector(c.position(p))
	case detailRotation:
		return lsl.Rotation(c.rotation(p))
	case detailVelocity:
		return lsl.Vector(c.velocity(o))
	case detailScale:
		return lsl.Vector(p.Scale)
	case detailSpin:
		return lsl.Vector(p.Spin)
	case detailOwner:
		return lsl.ID(p.Permissions.ShownOwner())
	case detailLastOwner:
		return lsl.ID(p.Permissions.LastOwnerID)
	case detailGroup:
		return lsl.ID(c.tx.GroupOf(o))
	case detailCreator:
		return lsl.ID(p.Permissions.CreatorID)
	case detailRezzer:
		return lsl.ID(o.RezzerID)
	case detailRoot:
		return lsl.ID(o.ID())
	case detailPoint:
		return lsl.Integer(wornPoint(o))
	case detailPhysical:
		return lsl.Bool(o.Is(prim.Physical))
	case detailPhantom:
		return lsl.Bool(o.Is(prim.Phantom))
	case detailVolumeDetect:
		return lsl.Bool(o.Is(prim.VolumeDetect))
	case detailLocked:
		return lsl.Bool(!o.Root().Permissions.Owner.Has(permission.Move))
	case detailTemporary:
		return lsl.Bool(o.Is(prim.Temporary))
	case detailWornForNow:
		return lsl.Bool(o.IsWornForNow())
	case detailClick:
		return lsl.Integer(int32(p.ClickAction))
	case detailMaterial:
		return lsl.Integer(int32(p.Material))
	case detailLink:
		return lsl.Integer(c.linkNumber(p))
	case detailSitters:
		return lsl.Integer(int32(len(c.tx.Sitters(o))))
	case detailCreated:
		return moment(p.CreatedAt)
	case detailRezzed:
		return moment(o.PlacedAt)
	case detailTag:
		return lsl.String("")
	case detailText:
		return lsl.String(p.Details().Text)
	case detailTextColor, detailTextAlpha:
		return unpackColor(p.Details().TextColor)[code-detailTextColor]
	}
	return c.sumDetail([]*prim.Object{o}, code)
}

// sumDetail answers what is counted over an object, or over all that an avatar wears.
func (c call) sumDetail(objects []*prim.Object, code int32) lsl.Value {
	var prims, items int
	for _, o := range objects {
		for _, p := range o.Prims {
			prims, items = prims+1, items+len(p.Contents)
		}
	}
	load := c.loadOf(objects...)
	switch code {
	case detailPrims, detailImpact:
		return lsl.Integer(int32(prims))
	case detailItems:
		return lsl.Integer(int32(items))
	case detailRunning:
		return lsl.Integer(int32(load.Running))
	case detailScripts:
		return lsl.Integer(int32(load.Scripts))
	case detailMemory:
		const allowance = 64 << 10 // what Second Life counts for each, and script counters compare with
		return lsl.Integer(int32(load.Scripts * allowance))
	case detailTime:
		return lsl.Float(float32(load.PerTick.Seconds()))
	}
	return unknownDetail
}
