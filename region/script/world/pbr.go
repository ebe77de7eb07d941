package world

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const primRenderMaterial = 49

// noTexture, in an override, takes away the texture that the material has.
var noTexture = uuid.Max

// An overrideField is one value in a face's override, in the short form that viewers read. The
// empty string stands for one that is not overridden.
type overrideField struct {
	kind byte // as in a rule's takes
	get  func(p *prim.Prim, m llsd.Map) lsl.Value
	set  func(c call, m llsd.Map, v lsl.Value)
}

func isBlank(v lsl.Value) bool { return v.Type().IsText() && v.String() == "" }

// plainField has a key of its own, in the map that within returns.
func plainField(kind byte, key string, within func(llsd.Map) llsd.Map, pack func(lsl.Value) llsd.Value) overrideField {
	return overrideField{
		kind: kind,
		get: func(_ *prim.Prim, m llsd.Map) lsl.Value {
			switch m = within(m); {
			case !m.Has(key):
				return lsl.String("")
			case kind == 'v':
				return lsl.Vector(m.Array(key).Vector())
			case kind == 'f':
				return lsl.Float(float32(m.Real(key)))
			}
			return lsl.Integer(m.Int(key))
		},
		set: func(_ call, m llsd.Map, v lsl.Value) {
			if delete(within(m), key); !isBlank(v) {
				within(m)[key] = pack(v)
			}
		},
	}
}

func share(v float32) float32 { return mgl32.Clamp(v, 0, 1) }

// slots returns the array under a key, with room for each of a material's four textures.
func slots(m llsd.Map, key string) llsd.Array {
	all := make(llsd.Array, 4)
	copy(all, m.Array(key))
	m[key] = all
	return all
}

// textureFields are a texture, its repeats, its offsets and its rotation.
func textureFields(slot int) []overrideField {
	placing := func(m llsd.Map) llsd.Map {
		all := slots(m, "ti")
		if llsd.AsMap(all[slot]) == nil {
			all[slot] = llsd.Map{}
		}
		return llsd.AsMap(all[slot])
	}
	pair := func(v lsl.Value) llsd.Value { return llsd.Reals(v.Vector()[0], v.Vector()[1]) }
	texture := overrideField{
		kind: 's',
		get: func(p *prim.Prim, m llsd.Map) lsl.Value {
			switch id := llsd.AsUUID(m.Array("tex").At(slot)); id {
			case uuid.Nil:
				return lsl.String("")
			case noTexture:
				return lsl.String(lsl.NullKey)
			default:
				return lsl.String(shownAsset(p, id))
			}
		},
		set: func(c call, m llsd.Map, v lsl.Value) {
			all := slots(m, "tex")
			if all[slot] = nil; v.String() == lsl.NullKey {
				all[slot] = llsd.UUID(noTexture)
			} else if id := c.assetNamed(v.String(), asset.Texture); id != uuid.Nil {
				all[slot] = llsd.UUID(id)
			}
		},
	}
	return []overrideField{
		texture, plainField('v', "s", placing, pair), plainField('v', "o", placing, pair),
		plainField('f', "r", placing, func(v lsl.Value) llsd.Value { return llsd.Real(v.Float()) }),
	}
}

// baseField is the colour or the opacity, which viewers are told of together: the parts from one to another.
func baseField(kind byte, from, to int) overrideField {
	white := mgl32.Vec4{1, 1, 1, 1}
	return overrideField{
		kind: kind,
		get: func(_ *prim.Prim, m llsd.Map) lsl.Value {
			if !m.Has("bc") {
				return lsl.String("")
			} else if kind == 'v' {
				return lsl.Vector(m.Array("bc").Vector())
			}
			return lsl.Float(m.Array("bc").Float(from))
		},
		set: func(_ call, m llsd.Map, v lsl.Value) {
			base, given := white, white
			if m.Has("bc") {
				base = m.Array("bc").Vector().Vec4(m.Array("bc").Float(3))
			}
			if !isBlank(v) {
				given = v.Vector().Vec4(v.Float())
			}
			for i := from; i < to; i++ {
				base[i] = share(given[i])
			}
			if m["bc"] = llsd.Reals(base[:]...); base == white && isBlank(v) {
				delete(m, "bc")
			}
		},
	}
}

// factorFields are by the OVERRIDE_GLTF_ constants, from 1.
var factorFields = func() []overrideField {
	whole := func(m llsd.Map) llsd.Map { return m }
	factor := func(key string) overrideField {
		return plainField('f', key, whole, func(v lsl.Value) llsd.Value { return llsd.Real(share(v.Float())) })
	}
	return []overrideField{
		baseField('v', 0, 3), baseField('f', 3, 4),
		plainField('i', "am", whole, func(v lsl.Value) llsd.Value { return llsd.Integer(min(max(v.Int(), 0), 2)) }), factor("ac"),
		plainField('i', "ds", whole, func(v lsl.Value) llsd.Value { return llsd.Boolean(v.Int() != 0) }), factor("mf"), factor("rf"),
		plainField('v', "ec", whole, func(v lsl.Value) llsd.Value {
			return llsd.Reals(share(v.Vector()[0]), share(v.Vector()[1]), share(v.Vector()[2]))
		}),
	}
}()

func overrideRule(fields ...overrideField) rule {
	r := rule{
		setSide: func(c call, p *prim.Prim, side int, args lsl.List) {
			c.editOverride(p, side, func(m llsd.Map) {
				for i, field := range fields {
					field.set(c, m, args[i])
				}
			})
		},
		getSide: func(_ call, p *prim.Prim, side int) lsl.List {
			m := overrideOf(p, side)
			return lsl.ListOf(fields, func(field overrideField) lsl.Value { return field.get(p, m) })
		},
	}
	for _, field := range fields {
		r.takes += string(field.kind)
	}
	return r
}

func pbrRules() map[int32]rule {
	const primProbe, primNormal, primEmissive, primMetallic, primBase = 44, 45, 46, 47, 48
	return map[int32]rule{
		primBase:     overrideRule(append(textureFields(0), factorFields[:5]...)...),
		primNormal:   overrideRule(textureFields(1)...),
		primMetallic: overrideRule(append(textureFields(2), factorFields[5:7]...)...),
		primEmissive: overrideRule(append(textureFields(3), factorFields[7])...),
		primProbe:    {takes: "iffi", set: call.setProbe, get: describeProbe},
		primRenderMaterial: {takes: "s", setSide: call.setRenderMaterial, getSide: func(_ call, p *prim.Prim, side int) lsl.List {
			return lsl.List{lsl.String(shownAsset(p, p.Extra.RenderMaterials()[side]))}
		}},
	}
}

func definePBR(l functions) {
	set := func(c call, link int32, args lsl.List) {
		c.applyRule(link, primRenderMaterial, rules[primRenderMaterial], lsl.List{args[1], args[0]})
	}
	l.Void("llSetRenderMaterial", func(c call) { set(c, linkThis, c.Values(0)) })
	l.Void("llSetLinkRenderMaterial", func(c call) { set(c, c.Int(0), c.Values(1)) })
	l.Text("llGetRenderMaterial", func(c call) string {
		return c.getParams(linkThis, lsl.List{lsl.Integer(primRenderMaterial), lsl.Integer(c.Int(0))}).At(0).String()
	})
	l.Bool("llIsLinkGLTFMaterial", func(c call) bool {
		p := c.link(c.Int(0))
		named := c.sidesNamed(p, c.Int(1))
		return named != nil && !slices.ContainsFunc(named, func(side int) bool { return p.Extra.RenderMaterials()[side] == uuid.Nil })
	})
	l.Void("llSetLinkGLTFOverrides", func(c call) {
		fields, args := []overrideField(nil), lsl.List{lsl.Integer(c.Int(1))}
		for list := c.List(2); len(list) > 0; {
			code := list[0].Int()
			if list = list[1:]; code < 1 || int(code) > len(factorFields) || len(fields) > len(factorFields) {
				c.Complain(fmt.Sprintf("llSetLinkGLTFOverrides: there is no rule %d, or it is one too many.", code))
				return
			}
			value, ok := c.take(&list, code, string(factorFields[code-1].kind))
			if !ok {
				return
			}
			fields, args = append(fields, factorFields[code-1]), append(args, value...)
		}
		c.applyRule(c.Int(0), 0, overrideRule(fields...), args)
	})
}

func overrideOf(p *prim.Prim, side int) llsd.Map {
	for face, text := range p.Details().Overrides.All() {
		if int(face) == side {
			if value, _ := llsd.ParseNotation([]byte(text)); llsd.AsMap(value) != nil { // viewers pass over a damaged one, too
				return llsd.AsMap(value)
			}
		}
	}
	return llsd.Map{}
}

// editOverride leaves a face that has no PBR material with no override.
func (c call) editOverride(p *prim.Prim, side int, edit func(llsd.Map)) {
	m, text, before := overrideOf(p, side), "", p.Details().Overrides
	edit(m)
	for _, key := range []string{"tex", "ti"} {
		if !slices.ContainsFunc(m.Array(key), func(slot llsd.Value) bool { return llsd.AsUUID(slot) != uuid.Nil || len(llsd.AsMap(slot)) > 0 }) {
			delete(m, key)
		}
	}
	if len(m) > 0 && p.Extra.RenderMaterials()[side] != uuid.Nil {
		text = string(llsd.AppendNotation(nil, m))
	}
	switch after := before.With(uint8(side), text); {
	case len(text) > prim.MaxOverride || len(after) > max(prim.MaxOverrides, len(before)):
		c.Complain("The prim has no room for more changes to its PBR materials.")
	case text != "" || before != "":
		c.editDetails(p, region.PrimLook, func(d *prim.Details) { d.Overrides = after })
	}
}

// setRenderMaterial keeps, of the face's override, only how its textures are placed.
func (c call) setRenderMaterial(p *prim.Prim, side int, args lsl.List) {
	name, materials := args[0].String(), p.Extra.RenderMaterials()
	if materials[side] = c.assetNamed(name, asset.Material); materials[side] == uuid.Nil && name != "" && name != lsl.NullKey {
		return
	}
	c.setExtra(p, prim.ExtraRenderMaterials, materials.Bytes(), region.PrimLook)
	c.editOverride(p, side, func(m llsd.Map) { maps.DeleteFunc(m, func(key string, _ llsd.Value) bool { return key != "ti" }) })
}

// A probe is the block for prim.ExtraReflectionProbe.
type probe struct {
	Ambiance, Clip float32
	Flags          uint8
}

func (c call) setProbe(p *prim.Prim, args lsl.List) {
	var block []byte
	if args[0].Int() != 0 {
		block, _ = binary.Append(nil, binary.LittleEndian, probe{ // of a fixed size, so it cannot fail
			mgl32.Clamp(args[1].Float(), 0, 100), mgl32.Clamp(args[2].Float(), 0, 1024), uint8(args[3].Int() & 7),
		})
	}
	c.setExtra(p, prim.ExtraReflectionProbe, block, region.PrimLook)
}

func describeProbe(_ call, p *prim.Prim) lsl.List {
	var found probe
	_, absent := binary.Decode(p.Extra.Get(prim.ExtraReflectionProbe), binary.LittleEndian, &found)
	return lsl.List{lsl.Bool(absent == nil), lsl.Float(found.Ambiance), lsl.Float(found.Clip), lsl.Integer(int32(found.Flags))}
}
