package world

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxMenuText is the most bytes in the word for sitting or touching.
const maxMenuText = 63

func defineProperties(l functions) {
	l.ID("llGetKey", func(c call) uuid.UUID { return c.prim.ID })
	l.ID("llGetOwner", func(c call) uuid.UUID { return c.owner() })
	l.ID("llGetCreator", func(c call) uuid.UUID { return c.prim.Permissions.CreatorID })
	l.Text("llGetObjectName", func(c call) string { return c.prim.Name })
	l.Text("llGetObjectDesc", func(c call) string { return c.prim.Description })
	l.Int("llGetObjectPermMask", func(c call) int32 {
		const combined = 0x10
		if c.Int(0)&combined != 0 {
			return maskOf(c.allRights(c.object()), c.Int(0)&^combined)
		}
		return maskOf(c.object().Root().Permissions, c.Int(0))
	})
	l.Void("osSetProjectionParams", call.setProjection)
	for name, edit := range map[string]func(call, *prim.Details){
		"llSetSitText":               func(c call, d *prim.Details) { d.SitName = prim.Cut(c.Text(0), maxMenuText) },
		"llSetTouchText":             func(c call, d *prim.Details) { d.TouchName = prim.Cut(c.Text(0), maxMenuText) },
		"llPassTouches":              func(c call, d *prim.Details) { d.PassTouches = c.Int(0) == 1 },
		"llSetRemoteScriptAccessPin": func(c call, d *prim.Details) { d.ScriptPin = c.Int(0) },
	} {
		l.Void(name, func(c call) { c.editDetails(c.prim, region.PrimProperties, func(d *prim.Details) { edit(c, d) }) })
	}
	l.Void("llAllowInventoryDrop", func(c call) {
		c.editDetails(c.object().Root(), region.PrimLook, func(d *prim.Details) { d.AllowDrop = c.Bool(0) })
	})
	l.Void("llDie", func(c call) {
		if !c.object().Attachment.Worn {
			c.tx.RemoveObject(c.object(), region.Derezzed)
		}
	})
	l.Void("osDie", func(c call) { c.derez(false) })
	l.Bool("llDerezObject", func(c call) bool { return c.Int(1)&^1 == 0 && c.derez(c.Bool(1)) })
}

// derez removes an object that the script's own has rezzed, or makes it temporary.
func (c call) derez(later bool) bool {
	p := c.tx.Prim(c.ID(0))
	if p == nil || p.Object.RezzerID != c.object().ID() || p.Object.Owner() != c.owner() || p.Object.Attachment.Worn {
		return false
	}
	if later {
		c.asIfIn(p.ID, func() { c.setFlags(prim.Temporary, true) })
		return p.Object.Is(prim.Temporary)
	}
	c.tx.RemoveObject(p.Object, region.Derezzed)
	return true
}

// maskOf reads one of the MASK_ constants. Every right together is PERM_ALL, with which scripts compare.
func maskOf(set permission.Set, which int32) int32 {
	masks := []permission.Mask{set.Base, set.Owner, set.Group, set.Everyone, set.Next}
	if which < 0 || int(which) >= len(masks) {
		return 0
	} else if masks[which].Has(permission.Full) {
		return math.MaxInt32
	}
	return int32(masks[which] & permission.Full)
}

// allRights are those that an object and all that it holds have together.
func (c call) allRights(o *prim.Object) permission.Set {
	const setFuel = 40
	c.Afford(setFuel * (len(o.Prims) + o.Items()))
	return o.Whole().Fold()
}

func propertyRules() map[int32]rule {
	const primPhysics, primTemporary, primPhantom, primLight, primShapeType, primSitTarget = 3, 4, 5, 23, 30, 41
	const primShadows, primCollisionSound = 24, 53
	return map[int32]rule{
		primName: textRule(prim.MaxName, func(p *prim.Prim) *string { return &p.Name }),
		primDesc: textRule(prim.MaxDescription, func(p *prim.Prim) *string { return &p.Description }),
		primMaterial: {
			takes: "i",
			set: func(c call, p *prim.Prim, args lsl.List) {
				if p.SetMaterial(prim.Material(min(uint32(args[0].Int()), 255))) {
					c.tx.ChangePrim(p, region.PrimShape)
				}
			},
			get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Integer(int32(p.Material))} },
		},
		primShapeType: choiceRule(2, region.PrimShape, func(p *prim.Prim) *prim.PhysicsShape { return &p.PhysicsShape }),
		primClick:     choiceRule(9, region.PrimLook, func(p *prim.Prim) *uint8 { return &p.ClickAction }),
		primPhysics:   flagRule(prim.Physical), primTemporary: flagRule(prim.Temporary), primPhantom: flagRule(prim.Phantom),
		primText: {
			takes: "svf",
			set: func(c call, p *prim.Prim, args lsl.List) {
				c.editDetails(p, region.PrimLook, func(d *prim.Details) {
					d.Text, d.TextColor = prim.Cut(args[0].String(), prim.MaxText), packColor(args[1].Vector(), level(args[2].Float()))
				})
			},
			get: func(_ call, p *prim.Prim) lsl.List {
				return append(lsl.List{lsl.String(p.Details().Text)}, unpackColor(p.Details().TextColor)...)
			},
		},
		primLight: {takes: "ivfff", set: call.setLight, get: func(_ call, p *prim.Prim) lsl.List {
			light, on := p.Extra.Light()
			return slices.Concat(lsl.List{lsl.Bool(on)}, unpackColor(light.Color), lsl.List{lsl.Float(light.Radius), lsl.Float(light.Falloff)})
		}},
		primProjector: {takes: "sfff", set: call.setProjector, get: describeProjector},
		primShadows:   {takes: "i", set: func(call, *prim.Prim, lsl.List) {}, get: func(call, *prim.Prim) lsl.List { return lsl.List{lsl.Integer(0)} }}, // retired
		primCollisionSound: {
			takes: "sf",
			set:   func(c call, p *prim.Prim, args lsl.List) { c.setCollisionSound(p, args) },
			get: func(_ call, p *prim.Prim) lsl.List {
				return lsl.List{lsl.String(shownAsset(p, p.Details().CollisionSound)), lsl.Float(p.Details().CollisionSoundVolume)}
			},
		},
		primSitTarget: {
			takes: "ivr",
			set: func(c call, p *prim.Prim, args lsl.List) {
				c.setSitTarget(p, args[0].Int() != 0, args[1].Vector(), args[2].Rotation())
			},
			get: func(_ call, p *prim.Prim) lsl.List {
				d := p.Details()
				return lsl.List{lsl.Bool(d.HasSitTarget()), lsl.Vector(d.SitPosition), lsl.Rotation(d.SitRotation)}
			},
		},
	}
}

func textRule(limit int, field func(*prim.Prim) *string) rule {
	return rule{
		takes: "s",
		set: func(c call, p *prim.Prim, args lsl.List) {
			assign(c, p, field(p), prim.Cut(args[0].String(), limit), region.PrimProperties)
		},
		get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.String(*field(p))} },
	}
}

func choiceRule[T ~uint8](last int32, aspects region.PrimAspects, field func(*prim.Prim) *T) rule {
	return rule{
		takes: "i",
		set: func(c call, p *prim.Prim, args lsl.List) {
			if choice := args[0].Int(); choice >= 0 && choice <= last {
				assign(c, p, field(p), T(choice), aspects)
			}
		},
		get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Integer(int32(*field(p)))} },
	}
}

func flagRule(flag prim.Flags) rule {
	return rule{
		takes: "i",
		set: func(c call, p *prim.Prim, args lsl.List) {
			if !p.Object.Attachment.Worn {
				c.setFlags(flag, args[0].Int() != 0)
			}
		},
		get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Bool(p.Object.Is(flag))} },
	}
}

func (c call) setLight(p *prim.Prim, args lsl.List) {
	var block []byte
	if args[0].Int() != 0 {
		block = prim.Light{
			Color:  packColor(args[1].Vector(), level(args[2].Float())),
			Radius: mgl32.Clamp(args[3].Float(), 0.1, 20), Falloff: mgl32.Clamp(args[4].Float(), 0.01, 2),
		}.Bytes()
	}
	c.setExtra(p, prim.ExtraLight, block, region.PrimLook)
}

// A projector is the block for prim.ExtraProjector.
type projector struct {
	Texture                      uuid.UUID
	FieldOfView, Focus, Ambiance float32
}

func (c call) setProjector(p *prim.Prim, args lsl.List) {
	var block []byte
	if texture := c.assetNamed(args[0].String(), asset.Texture); texture != uuid.Nil {
		block, _ = binary.Append(nil, binary.LittleEndian, projector{ // of a fixed size, so it cannot fail
			texture, mgl32.Clamp(args[1].Float(), 0, 3), mgl32.Clamp(args[2].Float(), -20, 20), mgl32.Clamp(args[3].Float(), 0, 1),
		})
	}
	c.setExtra(p, prim.ExtraProjector, block, region.PrimLook)
}

// setProjection takes the last five arguments, and before them perhaps a prim's key or a link number.
func (c call) setProjection() {
	args := c.Values(c.Count() - 5)
	if args[0].Int() == 0 {
		args[1] = lsl.String("")
	}
	rule := append(lsl.List{lsl.Integer(primProjector)}, args[1:]...)
	switch {
	case c.Count() == 5:
		c.setParams(linkThis, rule)
	case c.Type(0) == lsl.TypeInteger:
		c.setParams(c.Int(0), rule)
	default:
		c.asIfIn(cmp.Or(c.ID(0), c.prim.ID), func() { c.setParams(linkThis, rule) })
	}
}

func describeProjector(_ call, p *prim.Prim) lsl.List {
	var found projector
	_, _ = binary.Decode(p.Extra.Get(prim.ExtraProjector), binary.LittleEndian, &found) // none reads as zeros
	return lsl.List{lsl.String(shownAsset(p, found.Texture)), lsl.Float(found.FieldOfView), lsl.Float(found.Focus), lsl.Float(found.Ambiance)}
}
